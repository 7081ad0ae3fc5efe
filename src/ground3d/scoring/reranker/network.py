"""Defines the network once, for numpy and for torch.

A transformer reads the sentence and its parsed clauses. Each object then attends, in turns, to that text and to the
other objects. "Left" and "behind" need a viewpoint, so each object estimates two headings, and sees the others from
those. A turn of the room turns the headings with it, and so changes no score.
"""

from collections.abc import Sequence
from typing import Protocol

from ground3d.scoring.reranker.batch import Batch, Tensor

WIDTH = 64
_HEADS = 4
_TEXT_LAYERS = 2
_OBJECT_LAYERS = 3
_SCALE = (WIDTH // _HEADS) ** -0.5


class Layers(Protocol):
    """Supplies the operations that numpy and torch spell differently, and holds the parameters by name."""

    def embedding(self, name: str, rows: Tensor) -> Tensor: ...
    def linear(self, name: str, x: Tensor, size: int) -> Tensor: ...
    def norm(self, name: str, x: Tensor) -> Tensor: ...
    def relu(self, x: Tensor) -> Tensor: ...
    def softmax(self, x: Tensor) -> Tensor: ...
    def dropout(self, x: Tensor) -> Tensor: ...
    def concatenate(self, parts: Sequence[Tensor]) -> Tensor: ...


def run_network(layers: Layers, batch: Batch) -> tuple[Tensor, Tensor]:
    """Return the candidates' logits, as (queries, objects), and the objects' last hidden states."""
    text = _read_text(layers, batch)
    x = _describe_objects(layers, batch, text)
    # To begin with, each object attends to all alike.
    attention = layers.softmax(0 * batch.objects[..., :_HEADS, None] + batch.object_mask[:, None, None])
    for layer in range(_OBJECT_LAYERS):
        name = f"objects.{layer}"
        x = x + layers.dropout(_attend_to_text(layers, f"{name}.text", x, text, batch))
        headings = _estimate_headings(layers, f"{name}.headings", x, attention, batch)
        pairs = layers.concatenate([batch.pairs, _seen_from(layers, layers.softmax(headings), batch.directions)])
        update, attention = _attend_to_objects(layers, f"{name}.objects", x, pairs, batch.object_mask)
        x = x + layers.dropout(update)
        x = x + layers.dropout(_feed_forward(layers, f"{name}.feed", x))
    x = layers.norm("objects.norm", x)
    by_clauses = (layers.linear("clause_weights", text, batch.links.shape[-1])[:, None] * batch.links).sum(axis=(2, 3))
    scores = batch.log_probabilities / 2 + by_clauses / 4 + layers.linear("score", x, 1)[..., 0]
    return scores, x


def _read_text(layers: Layers, batch: Batch) -> Tensor:
    x = layers.linear("words", layers.embedding("tokens", batch.tokens).sum(axis=2), WIDTH)
    x = layers.dropout(x + layers.embedding("positions", batch.positions))
    previous = [0, *range(x.shape[1] - 1)]
    x = x + layers.linear("previous_word", x[:, previous], WIDTH)
    for layer in range(_TEXT_LAYERS):
        name = f"text.{layer}"
        normed = layers.norm(f"{name}.norm", x)
        query, key, value = (_split(layers.linear(f"{name}.{part}", normed, WIDTH)) for part in "qkv")
        attention = layers.softmax(query @ key.swapaxes(2, 3) * _SCALE + batch.token_mask[:, None, None])
        x = x + layers.dropout(layers.linear(f"{name}.out", _merge(attention @ value), WIDTH))
        x = x + layers.dropout(_feed_forward(layers, f"{name}.feed", x))
    return layers.norm("text.norm", x)


def _describe_objects(layers: Layers, batch: Batch, text: Tensor) -> Tensor:
    """Start each object from its label, its features, and the words and clauses that concern it."""
    queries, objects, tokens, features = batch.links.shape
    link_values = layers.linear("links", text, features * WIDTH).reshape(queries, tokens * features, WIDTH)
    by_links = batch.links.reshape(queries, objects, tokens * features) @ link_values
    own = layers.concatenate([layers.embedding("tokens", batch.labels).sum(axis=2), batch.objects])
    by_itself = layers.linear("object.out", layers.relu(layers.linear("object.in", own, 2 * WIDTH)), WIDTH)
    return layers.dropout(by_itself + by_links / 2)


def _attend_to_text(layers: Layers, name: str, x: Tensor, text: Tensor, batch: Batch) -> Tensor:
    query = _split(layers.linear(f"{name}.q", layers.norm(f"{name}.norm", x), WIDTH))
    key, value = (_split(layers.linear(f"{name}.{part}", text, WIDTH)) for part in "kv")
    attention = layers.softmax(query @ key.swapaxes(2, 3) * _SCALE + batch.token_mask[:, None, None])
    return layers.linear(f"{name}.out", _merge(attention @ value), WIDTH)


def _estimate_headings(layers: Layers, name: str, x: Tensor, attention: Tensor, batch: Batch) -> Tensor:
    """Return two sets of logits for each object, from its surroundings and from the objects that it attends to."""
    queries, objects, headings, features = batch.views.shape
    x = layers.norm(f"{name}.norm", x)
    own = layers.linear(f"{name}.own", x, 2 * features).reshape(queries, objects, 2, features)
    own = own @ batch.views.swapaxes(2, 3)
    of_others = attention.reshape(queries, -1, objects) @ own.reshape(queries, objects, 2 * headings)
    east, north = batch.directions[..., :1], batch.directions[..., 1:]
    axis = east * east - north * north
    pooled = attention @ layers.concatenate([east, north, axis])
    east, north, axis = pooled[..., :1], pooled[..., 1:2], pooled[..., 2:]
    evidence = layers.concatenate(
        [of_others.reshape(queries, objects, _HEADS, -1), east, north, -east, -north, axis, -axis, axis, -axis]
    )
    evidence = evidence.reshape(queries, objects, -1, headings)
    weights = layers.linear(f"{name}.others", x, 2 * evidence.shape[2]).reshape(queries, objects, 2, -1)
    return own + weights @ evidence / 2


def _seen_from(layers: Layers, headings: Tensor, directions: Tensor) -> Tensor:
    """Return how far each pair's second object is ahead of the first and to its left, by the headings of both."""
    queries, objects = headings.shape[:2]
    east, north = (headings[..., first] - headings[..., first + 2] for first in (0, 1))
    frames = layers.concatenate([east, -north, north, east]).reshape(queries, objects, 2, 4)
    seen = directions @ frames
    return layers.concatenate([seen, -seen.swapaxes(1, 2)])


def _attend_to_objects(layers: Layers, name: str, x: Tensor, pairs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Attend by content and by the pairs' features. Return the update, and the (queries, objects, heads, objects)."""
    queries, objects, _, features = pairs.shape
    x = layers.norm(f"{name}.norm", x)
    query, key, value = (_split(layers.linear(f"{name}.{part}", x, WIDTH)) for part in "qkv")
    wanted = layers.linear(f"{name}.pairs", x, _HEADS * features).reshape(queries, objects, _HEADS, features)
    by_content = (query @ key.swapaxes(2, 3) * _SCALE).swapaxes(1, 2)
    attention = layers.softmax(by_content + wanted @ pairs.swapaxes(2, 3) + mask[:, None, None])
    seen = [_merge(attention.swapaxes(1, 2) @ value), (attention @ pairs).reshape(queries, objects, -1)]
    return layers.linear(f"{name}.out", layers.concatenate(seen), WIDTH), attention


def _feed_forward(layers: Layers, name: str, x: Tensor) -> Tensor:
    hidden = layers.relu(layers.linear(f"{name}.in", layers.norm(f"{name}.norm", x), 2 * WIDTH))
    return layers.linear(f"{name}.out", hidden, WIDTH)


def _split(x: Tensor) -> Tensor:
    """Split the last axis among the heads, as (queries, heads, items, features)."""
    return x.reshape(*x.shape[:2], _HEADS, -1).swapaxes(1, 2)


def _merge(x: Tensor) -> Tensor:
    return x.swapaxes(1, 2).reshape(x.shape[0], x.shape[2], WIDTH)
