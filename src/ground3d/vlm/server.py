"""Calls a VLM on an OpenAI-compatible server, such as vLLM."""

import base64
import io
import logging
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import urlsplit

import openai
import PIL.Image
from pydantic import BaseModel, Field, ValidationError

from ground3d.errors import (
    InputError,
    ModelError,
    ModelTimeoutError,
    ModelUnavailableError,
    PromptOverflowError,
    UnusableReplyError,
    one_line,
)
from ground3d.geometry.arrays import Image
from ground3d.settings import Settings
from ground3d.timing import run_with_timeout
from ground3d.vlm.chat import Prompt, Reply

KEY_VARIABLE = "GROUND3D_VLM_API_KEY"

_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum model length|max_model_len|prompt is too long|at most \d+ image", re.I
)
# Some servers reject a constraint with a 500.
_CONSTRAINT = re.compile(r"response_format|json_schema|grammar|structured_outputs|logprobs", re.I)
_BAD_REQUEST = (400, 413, 422)
_MAX_BODY_BYTES = 8 << 20
_TOP_LOGPROBS = 20  # the most that vLLM and OpenAI give
_FREE_VOTE_TOKENS = 16  # enough for "The answer is B."
_MIN_SECRET_LENGTH = 8  # a shorter key, such as "1" or "none", may be an honest part of a reply

_Body = TypeVar("_Body", bound=BaseModel)


class _Model(BaseModel):
    id: str
    max_model_len: int | None = None


class _Models(BaseModel):
    data: list[_Model] = Field(min_length=1)


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Token(BaseModel):
    token: str
    logprob: float = Field(le=1)  # this also rejects NaN
    top_logprobs: list["_Token"] = []


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Choice(BaseModel):
    message: _Message
    logprobs: _Logprobs | Any = Field(None, union_mode="left_to_right")  # any other form is ignored
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _RejectedError(UnusableReplyError):
    """Means that the server would not take the request as it was."""


class _UnreachableError(ModelUnavailableError):
    """Means that the server did not answer at all."""


class ServerVlm:
    """Implements `Vlm` over HTTP. It stops sending any optional part of a request that the server rejects."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{KEY_VARIABLE} holds a space or a character outside ASCII. Set it to the key alone.")
        self._url = _base_url(settings.vlm)
        # Left to itself, the client would send the user's OpenAI key and account to whichever server this is.
        self._client = openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            default_headers={"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()},  # type: ignore[dict-item]
            max_retries=0,
        )
        self._model: _Model | None = None
        self._rejected: frozenset[str] = frozenset()  # the extras that the server has rejected

    def connect(self, seconds: float) -> int:
        deadline = monotonic() + min(seconds, self._settings.vlm_timeout)
        return self._served_model(deadline).max_model_len or self._settings.context_tokens

    def model_name(self, seconds: float) -> str:
        """Return the name of the model that requests go to, asking the server for at most `seconds`."""
        return self._served_model(monotonic() + seconds).id

    def ask(self, prompt: Prompt, seconds: float) -> Reply:
        deadline = monotonic() + seconds
        extras = {name: part for name, part in _extras(prompt, self._settings).items() if name not in self._rejected}
        try:
            return self._complete(prompt, extras.values(), deadline)
        except _RejectedError as rejection:
            # A server need not say which extra it rejects, so try without each, and then without all.
            for dropped in (names for count in range(len(extras)) for names in combinations(extras, count + 1)):
                with suppress(_RejectedError):
                    reply = self._complete(prompt, [extras[name] for name in extras if name not in dropped], deadline)
                    self._rejected |= {*dropped}
                    logging.getLogger(__name__).warning(
                        "Asking without %s from now on. %s", " or ".join(dropped), rejection
                    )
                    return reply
            raise

    def _served_model(self, deadline: float) -> _Model:
        if known := self._model:
            return known
        name = self._settings.vlm_model
        try:
            listed = self._request(self._client.models.with_streaming_response.list, _Models, deadline).data
        except (ModelTimeoutError, _UnreachableError):
            raise
        except ModelError as error:
            # Not every server lists its models, and one that is named needs no list.
            if not name:
                raise ModelUnavailableError(str(error)) from None
            listed = []
        self._model = model = next((item for item in listed if name in ("", item.id)), _Model(id=name))
        return model

    def _complete(self, prompt: Prompt, extras: Iterable[dict[str, Any]], deadline: float) -> Reply:
        request = _chat_request(prompt, self._served_model(deadline).id, self._settings)
        for extra in extras:
            request |= extra
        create = self._client.chat.completions.with_streaming_response.create
        completion = self._request(create, _Completion, deadline, **request)
        choice, usage = completion.choices[0], completion.usage or _Usage()
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise UnusableReplyError(f"The VLM refused: {self._redact(choice.message.refusal or 'content filter')}")
        cut_short = choice.finish_reason == "length"
        tokens = choice.logprobs.content if isinstance(choice.logprobs, _Logprobs) else None
        logprobs = {each.token: each.logprob for each in (tokens[0], *tokens[0].top_logprobs)} if tokens else {}
        text = choice.message.content or ""
        if len(self._key) >= _MIN_SECRET_LENGTH:  # a gateway may report a bad key as if the model had said so
            text = text.replace(self._key, "[key]")
        return Reply(text, cut_short, usage.prompt_tokens, usage.completion_tokens, logprobs)

    def _request(self, send: Callable[..., Any], schema: type[_Body], deadline: float, **request: Any) -> _Body:
        def fetch() -> bytes:
            # The client's timeout starts afresh with each byte, so it alone would wait on a trickle for ever.
            body = b""
            with send(**request, timeout=max(deadline - monotonic(), 0) + 0.1) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if monotonic() > deadline + 0.1 or len(body) > _MAX_BODY_BYTES:
                        break
            return body

        server = f"The VLM server at {self._url}"
        try:
            return schema.model_validate_json(run_with_timeout(deadline - monotonic(), server, fetch, daemon=True))
        except ModelTimeoutError:
            raise
        except ValidationError:
            raise UnusableReplyError(f"{server} did not reply in the form of OpenAI's API.") from None
        except openai.APIStatusError as error:
            raise self._status_error(server, error) from None
        except Exception as error:  # a connection that breaks mid-body raises the HTTP library's own errors
            self._model = None
            cause = self._redact(error.__cause__ or error)
            raise _UnreachableError(f"{server} can't be reached ({cause}). Check that it is running.") from None

    def _status_error(self, server: str, error: openai.APIStatusError) -> ModelError:
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        message = f"{server} answered HTTP {error.status_code}: {self._redact(detail)}"
        if error.status_code in _BAD_REQUEST or _CONSTRAINT.search(str(detail)):
            return PromptOverflowError(message) if _OVERFLOW.search(str(detail)) else _RejectedError(message)
        self._model = None  # the server may come back with another model
        advice = f" Set {KEY_VARIABLE} to its key." if error.status_code in (401, 403) else ""
        return ModelUnavailableError(message + advice)

    def _redact(self, detail: object) -> str:
        """Return a server's message on one line and without the API key, which some servers repeat."""
        return one_line(str(detail).replace(self._key, "[key]") if self._key else detail)


def _base_url(address: str) -> str:
    try:
        parts = urlsplit(address.strip())
        usable = parts.hostname and parts.port != 0 and address.isprintable()
    except ValueError:
        usable = False
    if not usable:
        raise InputError("Setting 'vlm' is not a usable URL. Write it like http://127.0.0.1:8000/v1.")
    if parts.username or parts.password:
        raise InputError(f"Setting 'vlm' holds a password, which would reach logs. Put the key in {KEY_VARIABLE}.")
    if parts.query or parts.fragment:
        raise InputError(f"Setting 'vlm' has a '?' or '#' part, which would reach logs. Put a key in {KEY_VARIABLE}.")
    return parts._replace(path=parts.path.rstrip("/") or "/v1").geturl()


def _chat_request(prompt: Prompt, model: str, settings: Settings) -> dict[str, Any]:
    pictures = [{"type": "image_url", "image_url": {"url": _data_url(image)}} for image in prompt.images]
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": prompt.system},
            {"role": "user", "content": [*pictures, {"type": "text", "text": prompt.text}]},
        ],
        "max_tokens": _FREE_VOTE_TOKENS if prompt.letters else settings.reply_tokens,
        "temperature": settings.temperature,
        "seed": settings.seed,
    }


def _extras(prompt: Prompt, settings: Settings) -> dict[str, dict[str, Any]]:
    """Return the optional parts of a request, which some servers reject, by name."""
    extras: dict[str, dict[str, Any]] = {}
    # vLLM would otherwise use the checkpoint's sampling limits. Qwen2-VL's allow only the likeliest
    # token, so the temperature would do nothing.
    if settings.temperature and not prompt.letters:
        extras["open sampling"] = {"top_p": 1.0, "extra_body": {"top_k": -1}}
    if prompt.form:
        schema = {"name": "reply", "strict": True, "schema": prompt.form.schema}
        extras["constrained output"] = {"response_format": {"type": "json_schema", "json_schema": schema}}
    if prompt.letters and settings.constrained:
        choice = {"structured_outputs": {"choice": list(prompt.letters)}}
        extras["constrained output"] = {"max_tokens": 1, "extra_body": choice}
    if prompt.letters:
        extras["log-probabilities"] = {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
    return extras


def _data_url(image: Image) -> str:
    png = io.BytesIO()
    PIL.Image.fromarray(image).save(png, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
