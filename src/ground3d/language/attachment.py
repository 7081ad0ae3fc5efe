"""Attaches each modifier and prepositional phrase to the mention that it describes, and so builds the Query."""

from dataclasses import replace

from ground3d.language.label_match import LabelMatch, canonical_names, corefer, match_label
from ground3d.language.lexicon import sense
from ground3d.language.noun_phrases import Chunk, NounPhrase, chunk_at
from ground3d.language.query import Clause, Query
from ground3d.language.query_builder import MentionDraft, build_query
from ground3d.language.tokenizer import SENTENCE_END, Token

# The clauses that an ordinal can count along.
_GRADABLE = (
    *("left", "leftmost", "left_of", "left_part", "right", "rightmost", "right_of", "right_part"),
    *("front", "back", "backing", "high", "low", "closest", "remotest", "nearest", "farthest", "end", "end_of"),
    *("large", "larger", "small", "smaller", "tall", "short", "long", "wide", "narrow", "dark", "light"),
)
_RESTING_VERBS = ("sit", "sitting", "sat", "seated", "lie", "lying", "lay", "laying", "seen from")
_CONTACT = ("on", "in", "at", "near", "beside", "nearest", "farthest", "in_front", "middle_of", "end_of", "corner_of")
_SIDES = ("left", "right", "front", "back")


class Attacher:
    """Reads the chunks once from left to right, keeping track of the current subject."""

    def __init__(self, chunks: list[Chunk], target: NounPhrase) -> None:
        self.chunks, self.index = chunks, 0
        self.target, self.target_phrase = MentionDraft(NounPhrase(noun=target.noun, object_id=target.object_id)), target
        self.introduced = False  # whether the target's own phrase has been passed
        self.subject = self.target
        self.last_anchor: MentionDraft | None = None  # the anchor just named, which may have relations of its own
        self.last_relation: Clause | None = None  # an "and" applies it to the next anchor too
        self.negated = False
        self.ordinal: int | None = None
        self.distance: Clause | None = None  # holds "two metres" until its anchor has been read
        self.others: list[MentionDraft] = []
        self.viewpoint: dict[str, MentionDraft] = {}

    def attach(self) -> Query:
        while self.index < len(self.chunks):
            chunk = self._take()
            if isinstance(chunk, NounPhrase):
                self._read_ungoverned_phrase(chunk)
            elif chunk.kind == "link":
                self._read_relation(chunk.meaning, doubtful=chunk.text == "of" and chunk.meaning == "with")
            elif chunk.kind == "view":
                self._read_viewpoint(chunk)
            elif chunk.measure:
                self._read_measure(Clause("measures", negated=self.negated, text=chunk.text, measure=chunk.measure))
            else:
                self._read_function_word(chunk)
        self._attach_leftovers()
        return build_query(self.target, self.viewpoint)

    def _peek(self, ahead: int = 0) -> Chunk:
        return chunk_at(self.chunks, self.index + ahead)

    def _take(self) -> Chunk:
        self.index += 1
        return self._peek(-1)

    def _take_phrase(self) -> NounPhrase | None:
        phrase = self._peek()
        if not isinstance(phrase, NounPhrase) or (phrase is self.target_phrase and phrase.count == 1):
            return None
        self.index += 1
        return phrase

    def _read_function_word(self, word: Token) -> None:
        """Update the subject and the negation at a conjunction, a copula or a punctuation mark."""
        match word.meaning:
            case "period" | "request" | "but":
                self.subject, self.last_anchor, self.last_relation = self.target, None, None
                self.negated &= word.meaning == "request"
            case "comma" | "there":
                self.last_anchor, self.negated = None, False
                self.subject = self.target if self.subject in self.viewpoint.values() else self.subject
            case "is" if not self._peek(-2).is_a("func:that"):
                self.last_anchor = self.last_relation = None
            case "and":
                self.last_anchor = None
                self.negated |= word.text == "or" and bool(self.last_relation and self.last_relation.negated)
                if self.last_relation and self._continues_list():
                    self._read_relation(self.last_relation.name)
            case "not":
                self.negated, self.last_anchor = True, None
            case "without":
                self.negated = True
                self._read_relation("with")
            case "from" if self.ordinal:
                self._read_relation("nearest")
            case "from" if self._peek(-2).is_a("func:period", "func:comma", "func:when"):
                self._read_viewpoint(Token("view", "standing"))
            case "from" if self._peek(-2) is self.target_phrase:
                self._read_relation("at")  # "take the cup from the desk"
            case "to" if isinstance(next_phrase := self._peek(), NounPhrase) and next_phrase.noun:
                self._read_relation("near", doubtful=True)
            case "than":
                self._take_phrase()

    def _read_measure(self, clause: Clause) -> None:
        """Give the target a size or a distance. People seldom measure an anchor."""
        self.subject, self.last_anchor, self.negated = self.target, None, False
        if not clause.measure or clause.measure.quantity != "distance":
            self.target.clauses.append((clause, []))
            return
        self.distance = replace(clause, name="distance_from", text="")
        if self._peek().is_a("func:from", "func:of") or self._peek().is_a("link:farthest"):
            self.index += 1
            if phrase := self._take_phrase():
                self._attach_distance(self._add_mention(phrase) if phrase.noun else None)

    def _attach_distance(self, anchor: MentionDraft | None) -> None:
        """Measure from an anchor, or else from where the speaker says they are, or else from the robot."""
        if self.distance:
            anchor = anchor or self.viewpoint.get("standing") or self.viewpoint.get("using")
            anchor = anchor or (self.viewpoint.get("facing") if self.viewpoint else None)
            clause = self.distance if anchor else replace(self.distance, name="your_distance")
            self.target.clauses.append((clause, [anchor] if anchor else []))
            self.last_anchor, self.distance = anchor if anchor in self.others else None, None

    def _continues_list(self) -> bool:
        """Return True in "by the desk and the door", and False in "by the desk and the door is open"."""
        phrase = self._peek()
        named = isinstance(phrase, NounPhrase) and bool(phrase.noun) and phrase is not self.target_phrase
        return named and not self._peek(1).is_a("func:is")

    def _read_ungoverned_phrase(self, phrase: NounPhrase) -> None:
        """Read a phrase that no preposition governs: the target, a new subject, or more about the current one."""
        is_predicate = self._peek(-2).is_a("func:is") and not self._peek(-3).is_a("func:there")
        if phrase.proform in ("speaker", "room"):
            return
        if phrase.headless:
            self._attach_modifiers(phrase)
        elif self.negated and self._peek(1) is not SENTENCE_END and self._peek().is_a("link", "func:that"):
            self.last_anchor = None  # "not the one by the door": the relation that follows is what is denied
        elif self.negated and self._rules_out(phrase):
            self.target.unlike.append(phrase.noun or "")
            self.negated = False
        elif self._names_target(phrase, is_predicate):
            if phrase is self.target_phrase:
                self.introduced, self.target.phrase.count = True, phrase.count
            self.subject, self.last_anchor = self.target, None
            self._attach_modifiers(phrase)
        elif is_predicate:
            if phrase.noun and not phrase.unknown_head and phrase.count < 2 and self.subject is self.target:
                self.target.aliases.append(phrase.noun)
            self._attach_modifiers(phrase)
        else:
            known = (other for other in self.others if phrase.determiner == "the" and other.phrase.noun == phrase.noun)
            bare = NounPhrase(phrase.determiner, phrase.noun, count=phrase.count, unknown_head=phrase.unknown_head)
            self.subject, self.last_anchor = next(known, None) or self._add_mention(bare), None
            self._attach_modifiers(phrase)

    def _rules_out(self, phrase: NounPhrase) -> bool:
        """Return whether a negated phrase excludes a kind of the target: "a chair, but not an armchair"."""
        wanted = self.target_phrase.noun
        return bool(
            wanted and phrase.noun and not phrase.traits and match_label(wanted, phrase.noun) == LabelMatch.NARROWER
        )

    def _names_target(self, phrase: NounPhrase, is_predicate: bool = False) -> bool:
        if phrase is self.target_phrase or not phrase.noun:
            return True
        is_new = phrase.determiner == "a" or self._peek(-3).is_a("func:there")
        if (phrase.determiner == "other" and phrase.count == 1) or (self.introduced and is_new and not is_predicate):
            return False
        return corefer(phrase.noun, self.target_phrase.noun)

    def _attach_modifiers(self, phrase: NounPhrase) -> None:
        self._attach_looks(phrase)
        self.ordinal = phrase.ordinal or self.ordinal
        relative = phrase.headless and (
            phrase.determiner == "its" or bool(self._other_subject() and self._peek(-2).is_a("func:to"))
        )
        for trait in phrase.traits:
            if relative and (relation := sense("of", trait.name)):
                self._resolve_pronoun(relation)  # "a lamp to its left"
            elif phrase.determiner == "your" and trait.name in _SIDES:
                self._add_clause(Clause(f"your_{trait.name}"), [])
            else:
                self._add_clause(trait, [])
        self.negated &= not phrase.traits and not phrase.looks

    def _attach_looks(self, phrase: NounPhrase) -> None:
        self.subject.phrase.looks += phrase.looks
        self.subject.denied_looks += phrase.looks if self.negated else []

    def _read_relation(self, name: str, doubtful: bool = False) -> None:
        while self._peek().is_a("func:from", "func:to", "func:of", "func:not"):
            self.negated |= self._take().is_a("func:not")
        following = self._peek()
        if following.is_a("link") and name not in ("nearest", "farthest"):
            return  # of two prepositions, as in "on the same wall as", the second counts
        phrase = self._take_phrase()
        if phrase is None and following is self.target_phrase:
            self._attach_converse(name)
        elif phrase is None:
            self._attach_intransitive(name)
        elif phrase.proform in ("it", "them") or self._refers_back_to_target(phrase):
            self._resolve_pronoun(name)
        elif phrase.proform == "speaker":
            self._add_clause(Clause(sense("of the speaker", name) or "closest"), [])
        elif phrase.noun or (phrase.proform == "one" and name != "with") or phrase.determiner == "other":
            self._attach_with_anchor(name, phrase, doubtful)
        else:
            self._attach_without_anchor(name, phrase)

    def _refers_back_to_target(self, phrase: NounPhrase) -> bool:
        """Return True for the second chair in "this is a chair. A lamp is behind the chair"."""
        again = phrase.determiner == "this" or (phrase.determiner == "the" and self.subject is not self.target)
        return again and phrase.count == 1 and bool(phrase.noun) and self._names_target(phrase)

    def _attach_intransitive(self, name: str) -> None:
        if self._other_subject() and self._peek(-2) is not SENTENCE_END:
            self._attach_converse(name)  # "with a window behind"
        elif alone := sense("alone", name):
            self._add_clause(Clause(alone), [])

    def _attach_without_anchor(self, name: str, phrase: NounPhrase) -> None:
        """Attach a prepositional phrase that has no anchor: "on the left", "in a row", "with wheels"."""
        if self._other_subject() and phrase.sides == ["high"] and name == "on":
            self._attach_converse("on")  # "with a lamp on top"
            return
        if phrase.proform == "group" or (phrase.count > 1 and name == "in"):
            phrase.clauses.append(Clause("grouped"))
        if name == "with":
            self.last_relation, self.last_anchor = Clause(name), MentionDraft(phrase)  # later clauses describe it
            kept = [clause for clause in phrase.clauses if clause.name in ("cluttered", "empty")]
            self.subject.clauses += [(replace(clause, negated=self.negated), []) for clause in kept]
            self.subject.clauses += [
                (replace(c, doubtful=True), []) for c in phrase.clauses if c not in kept and not self.negated
            ]
            self._attach_looks(phrase)
            self.negated = False
            return
        is_region = not {"corner", "mid_room", "middle"}.isdisjoint(phrase.sides)
        self.negated ^= is_region and name in ("farthest", "backing")
        self._attach_modifiers(phrase)

    def _attach_with_anchor(self, name: str, phrase: NounPhrase, doubtful: bool) -> None:
        phrase.noun = phrase.noun or self.target_phrase.noun
        surface = phrase.noun and sense("against", canonical_names(phrase.noun)[-1])
        if surface and name in _CONTACT and not (surface == "at_wall" and phrase.clauses):
            self.negated ^= name == "farthest"
            self._attach_modifiers(NounPhrase(sides=phrase.sides, clauses=[Clause(surface)]))
            return
        anchors = [self._add_mention(phrase)]
        if name in ("between", "middle_of"):
            if self._peek().is_a("func:and") and isinstance(second := self._peek(1), NounPhrase) and second.noun:
                self.index += 2
                name, anchors = "between", [*anchors, self._add_mention(second)]
            elif name == "between" or phrase.count != 1:
                name, anchors = "between", anchors * 2
        if self.subject is self.target and not self.last_anchor and name in ("on", "in", "at"):
            # "On the top shelf" says where the target is, even when the shelves are one box.
            self.target.clauses += [(Clause(side, doubtful=True), []) for side in phrase.sides if side != "side"]
        self._add_clause(Clause(name, doubtful=doubtful), anchors)
        self._attach_distance(anchors[0])
        self.last_relation, self.last_anchor, self.negated = Clause(name, negated=self.negated), anchors[-1], False

    def _resolve_pronoun(self, name: str) -> None:
        """Resolve "it" to the target if another object is being located, else to the faced or the latest object."""
        if self._other_subject():
            self._attach_converse(name)
        elif earlier := self.viewpoint.get("facing") or (self.others[-1] if self.others else None):
            if earlier.phrase.count != 1 and corefer(earlier.phrase.noun, self.target_phrase.noun):
                self._attach_intransitive(name)
            else:
                self._add_clause(Clause(name, doubtful=earlier not in self.viewpoint.values()), [earlier])

    def _other_subject(self) -> MentionDraft | None:
        """Return the other object being located, if any: the lamp in "with a lamp on it" or "a lamp is on it"."""
        if self.last_relation and self.last_relation.name == "with" and self.last_anchor:
            return self.last_anchor
        return None if self.subject is self.target or self.subject in self.viewpoint.values() else self.subject

    def _attach_converse(self, name: str) -> None:
        """Turn "the lamp is on it" into "it holds the lamp"."""
        if not (other := self._other_subject()):
            return
        converse = sense("reversed", name) or name
        for owner in (self.target, *self.others):
            for index, (clause, anchors) in enumerate(owner.clauses):
                if clause.name == "with" and anchors == [other]:
                    owner.clauses[index] = replace(clause, name=converse), anchors
        if other is self.subject:
            self.target.clauses.append((Clause(converse, negated=self.negated), [other]))
        self.last_anchor, self.negated = None, False

    def _add_clause(self, clause: Clause, anchors: list[MentionDraft]) -> None:
        """Add a clause. In "the chair by the desk near the door", the desk and perhaps the chair are near the door."""
        clause = replace(clause, negated=self.negated)
        if self.ordinal and clause.name in _GRADABLE:
            clause, self.ordinal = replace(clause, ordinal=self.ordinal), None
        if self.last_anchor and self.last_anchor.phrase.noun:
            self.last_anchor.clauses.append((clause, anchors))
            clause = replace(clause, doubtful=True)
        self.subject.clauses.append((clause, anchors))

    def _read_viewpoint(self, view: Token) -> None:
        preposition: Chunk = SENTENCE_END
        while self._peek().is_a("link", "func:from", "func:to") or _is_side(self._peek()):
            preposition = self._take()  # the last counts, as in "standing at the foot of the bed"
        phrase = self._take_phrase()
        if not phrase and view.meaning == "facing" and self._peek() is self.target_phrase:
            phrase = NounPhrase(noun=self.target_phrase.noun)
        if view.meaning == "entering" and not (phrase and phrase.noun):
            phrase = NounPhrase(noun="door")
        if phrase and phrase.noun:
            self.subject = self.viewpoint[_viewpoint_role(view, preposition)] = MentionDraft.of(phrase)
            self.last_anchor = self.last_relation = None

    def _add_mention(self, phrase: NounPhrase) -> MentionDraft:
        self.others.append(MentionDraft.of(phrase))
        return self.others[-1]

    def _attach_leftovers(self) -> None:
        """Attach a leftover ordinal to a gradable clause, and take each unattached object to be near the target."""
        self._attach_distance(None)
        clauses = self.target.clauses
        if self.ordinal:
            gradable = next((index for index, (clause, _) in enumerate(clauses) if clause.name in _GRADABLE), None)
            if gradable is None:
                clauses.append((Clause("end", ordinal=self.ordinal), []))
            else:
                clauses[gradable] = replace(clauses[gradable][0], ordinal=self.ordinal), clauses[gradable][1]
        mentions = (self.target, *self.others, *self.viewpoint.values())
        attached = {anchor for mention in mentions for anchor in mention.anchors()}
        unattached = [other for other in self.others if other not in attached and not other.phrase.unknown_head]
        clauses += [(Clause("near", doubtful=True), [other]) for other in unattached]
        if modifier := self.target_phrase.noun_modifier:
            clauses.append((Clause("near", doubtful=True, text=modifier), [MentionDraft(NounPhrase(noun=modifier))]))


def _is_side(chunk: Chunk) -> bool:
    return isinstance(chunk, NounPhrase) and chunk.headless and not chunk.traits and not chunk.looks


def _viewpoint_role(view: Token, preposition: Chunk) -> str:
    if preposition.is_a("link:in_front", "link:foot_of", "link:end_of"):
        return "facing"
    if view.meaning == "facing":
        return "standing" if preposition.is_a("func:from") or view.text.endswith("from") else "facing"
    return "using" if view.text in _RESTING_VERBS and preposition.is_a("link:on", "link:in") else "standing"
