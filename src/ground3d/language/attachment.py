"""Step five of parsing: attach each trait and relation to whatever it was said of."""

from dataclasses import replace

from ground3d.language.label_match import LabelMatch, corefer, main_names, match_label
from ground3d.language.lexicon import sense
from ground3d.language.noun_phrases import NounPhrase, Part, part_at
from ground3d.language.query import Clause, Query
from ground3d.language.query_builder import Draft, finish
from ground3d.language.tokenizer import STOP, Token

_ORDERED = (
    *("left", "right", "front", "back", "high", "low", "closest", "remotest", "nearest", "farthest", "end"),
    *("large", "small", "tall", "short", "long", "wide", "narrow", "dark", "light"),
)
_CONTACT = ("on", "in", "at", "near", "beside", "nearest", "farthest", "in_front", "middle_of", "end_of", "corner_of")
_SIDES = ("left", "right", "front", "back")


class Reader:
    """Walks the parts once, keeping track of what is being talked about."""

    def __init__(self, parts: list[Part], target: NounPhrase) -> None:
        self.parts, self.at = parts, 0
        self.target, self.target_phrase = Draft(NounPhrase(noun=target.noun)), target
        self.introduced = False  # whether the target's own phrase has been passed
        self.subject = self.target
        self.previous: Draft | None = None  # the anchor just named, which may have relations of its own
        self.link: Clause | None = None  # the last relation, which "and" repeats
        self.negated = False
        self.ordinal: int | None = None
        self.others: list[Draft] = []
        self.viewpoint: dict[str, Draft] = {}

    def read(self) -> Query:
        while self.at < len(self.parts):
            part = self._take()
            if isinstance(part, NounPhrase):
                self._free_phrase(part)
            elif part.kind == "link":
                self._relation(part.meaning, doubtful=part.text == "of" and part.meaning == "with")
            elif part.kind == "view":
                self._view(part)
            else:
                self._joint(part)
        self._tie_loose_ends()
        return finish(self.target, self.viewpoint)

    def _peek(self, ahead: int = 0) -> Part:
        return part_at(self.parts, self.at + ahead)

    def _take(self) -> Part:
        self.at += 1
        return self._peek(-1)

    def _take_phrase(self) -> NounPhrase | None:
        phrase = self._peek()
        if not isinstance(phrase, NounPhrase) or (phrase is self.target_phrase and phrase.count == 1):
            return None
        self.at += 1
        return phrase

    def _joint(self, joint: Token) -> None:
        match joint.meaning:
            case "stop" | "request" | "but":
                self.subject, self.previous, self.link = self.target, None, None
                self.negated &= joint.meaning == "request"
            case "comma" | "there":
                self.previous, self.negated = None, False
                self.subject = self.target if self.subject in self.viewpoint.values() else self.subject
            case "is" if not self._peek(-2).among("joint:that"):
                self.previous = self.link = None
            case "and":
                self.previous = None
                self.negated |= joint.text == "or" and bool(self.link and self.link.negated)
                if self.link and self._continues_list():
                    self._relation(self.link.name)
            case "not":
                self.negated, self.previous = True, None
            case "without":
                self.negated = True
                self._relation("with")
            case "from" if self.ordinal:
                self._relation("nearest")
            case "from" if self._peek(-2).among("joint:stop", "joint:comma", "joint:when"):
                self._view(Token("view", "standing"))
            case "from" if self._peek(-2) is self.target_phrase:
                self._relation("at")  # "take the cup from the desk"
            case "to" if isinstance(next_phrase := self._peek(), NounPhrase) and next_phrase.noun:
                self._relation("near", doubtful=True)
            case "than":
                self._take_phrase()

    def _continues_list(self) -> bool:
        """True in "by the desk and the door", and not in "by the desk and the door is open"."""
        phrase = self._peek()
        named = isinstance(phrase, NounPhrase) and bool(phrase.noun) and phrase is not self.target_phrase
        return named and not self._peek(1).among("joint:is")

    def _free_phrase(self, phrase: NounPhrase) -> None:
        """A phrase that no link governs: the target, a new subject, or more about the present one."""
        is_predicate = self._peek(-2).among("joint:is") and not self._peek(-3).among("joint:there")
        if phrase.stand_in in ("speaker", "room"):
            return
        if phrase.headless:
            self._describe(phrase)
        elif self.negated and self._peek(1) is not STOP and self._peek().among("link", "joint:that"):
            self.previous = None  # "not the one by the door": the link that follows is what is denied
        elif self.negated and self._rules_out(phrase):
            self.target.unlike.append(phrase.noun or "")
            self.negated = False
        elif self._names_target(phrase, is_predicate):
            if phrase is self.target_phrase:
                self.introduced, self.target.phrase.count = True, phrase.count
            self.subject, self.previous = self.target, None
            self._describe(phrase)
        elif is_predicate:
            if phrase.noun and not phrase.guessed and phrase.count < 2 and self.subject is self.target:
                self.target.aliases.append(phrase.noun)
            self._describe(phrase)
        else:
            known = (other for other in self.others if phrase.article == "the" and other.phrase.noun == phrase.noun)
            bare = NounPhrase(article=phrase.article, noun=phrase.noun, count=phrase.count, guessed=phrase.guessed)
            self.subject, self.previous = next(known, None) or self._new(bare), None
            self._describe(phrase)

    def _rules_out(self, phrase: NounPhrase) -> bool:
        """As in "a chair, but not an armchair"."""
        wanted = self.target_phrase.noun
        return bool(
            wanted and phrase.noun and not phrase.traits and match_label(wanted, phrase.noun) == LabelMatch.NARROWER
        )

    def _names_target(self, phrase: NounPhrase, is_predicate: bool = False) -> bool:
        if phrase is self.target_phrase or not phrase.noun:
            return True
        is_new = phrase.article == "a" or self._peek(-3).among("joint:there")
        another = (phrase.article == "other" and phrase.count == 1) or (self.introduced and is_new and not is_predicate)
        return corefer(phrase.noun, self.target_phrase.noun) and not another

    def _describe(self, phrase: NounPhrase) -> None:
        self.subject.phrase.looks += phrase.looks
        self.ordinal = phrase.ordinal or self.ordinal
        relative = phrase.headless and (
            phrase.article == "its" or bool(self._aside() and self._peek(-2).among("joint:to"))
        )
        for trait in phrase.traits:
            if relative and (relation := sense("of", trait.name)):
                self._refer_back(relation)  # "a lamp to its left"
            elif phrase.article == "your" and trait.name in _SIDES:
                self._say(Clause(f"your_{trait.name}"), [])
            else:
                self._say(trait, [])
        self.negated &= not phrase.traits and not phrase.looks

    def _relation(self, name: str, doubtful: bool = False) -> None:
        while self._peek().among("joint:from", "joint:to", "joint:of", "joint:not"):
            self.negated |= self._take().among("joint:not")
        following = self._peek()
        if following.among("link") and name not in ("nearest", "farthest"):
            return  # "on" in "on the same wall as"
        phrase = self._take_phrase()
        if phrase is None and following is self.target_phrase:
            self._reverse(name)
        elif phrase is None:
            self._without_object(name)
        elif phrase.stand_in in ("it", "them") or self._points_at_target(phrase):
            self._refer_back(name)
        elif phrase.stand_in == "speaker":
            self._say(Clause(sense("of the speaker", name) or "closest"), [])
        elif phrase.noun or (phrase.stand_in == "one" and name != "with") or phrase.article == "other":
            self._relate(name, phrase, doubtful)
        else:
            self._place(name, phrase)

    def _points_at_target(self, phrase: NounPhrase) -> bool:
        """The second chair in "this is a chair. A lamp is behind the chair"."""
        again = phrase.article == "this" or (phrase.article == "the" and self.subject is not self.target)
        return again and phrase.count == 1 and bool(phrase.noun) and self._names_target(phrase)

    def _without_object(self, name: str) -> None:
        if self._aside() and self._peek(-2) is not STOP:
            self._reverse(name)  # "with a window behind"
        elif alone := sense("alone", name):
            self._say(Clause(alone), [])

    def _place(self, name: str, phrase: NounPhrase) -> None:
        """A link to no object: "on the left", "in a row", "with wheels"."""
        if self._aside() and phrase.sides == ["high"] and name == "on":
            self._reverse("on")  # "with a lamp on top"
            return
        if phrase.stand_in == "group" or (phrase.count > 1 and name == "in"):
            phrase.clauses.append(Clause("grouped"))
        if name == "with":
            self.link, self.previous = Clause(name), Draft(phrase)  # a part, which takes what is said of it with it
            kept = [clause for clause in phrase.clauses if clause.name in ("cluttered", "empty")]
            self.subject.said += [(replace(clause, negated=self.negated), []) for clause in kept]
            self.subject.said += [
                (replace(c, doubtful=True), []) for c in phrase.clauses if c not in kept and not self.negated
            ]
            self.subject.phrase.looks += phrase.looks
            self.negated = False
            return
        self.negated ^= name in ("farthest", "backing") and not {"corner", "mid_room", "middle"}.isdisjoint(
            phrase.sides
        )
        self._describe(phrase)

    def _relate(self, name: str, phrase: NounPhrase, doubtful: bool) -> None:
        phrase.noun = phrase.noun or self.target_phrase.noun
        place = phrase.noun and sense("against", main_names(phrase.noun)[-1])
        if place and name in _CONTACT and not (place == "at_wall" and phrase.clauses):
            self.negated ^= name == "farthest"
            self._describe(NounPhrase(sides=phrase.sides, clauses=[Clause(place)]))
            return
        anchors = [self._new(phrase)]
        if name in ("between", "middle_of"):
            if self._peek().among("joint:and") and isinstance(second := self._peek(1), NounPhrase) and second.noun:
                self.at += 2
                name, anchors = "between", [*anchors, self._new(second)]
            elif name == "between" or phrase.count != 1:
                name, anchors = "between", anchors * 2
        if self.subject is self.target and not self.previous and name in ("on", "in", "at"):
            # "On the top shelf" says where the target is, even when the shelves are one box.
            self.target.said += [(Clause(side, doubtful=True), []) for side in phrase.sides if side != "side"]
        self._say(Clause(name, doubtful=doubtful), anchors)
        self.link, self.previous, self.negated = Clause(name, negated=self.negated), anchors[-1], False

    def _refer_back(self, name: str) -> None:
        """An "it" is the target when something else is being placed, and otherwise the thing being faced."""
        if self._aside():
            self._reverse(name)
        elif earlier := self.viewpoint.get("facing") or (self.others[-1] if self.others else None):
            if earlier.phrase.count != 1 and corefer(earlier.phrase.noun, self.target_phrase.noun):
                self._without_object(name)
            else:
                self._say(Clause(name, doubtful=earlier not in self.viewpoint.values()), [earlier])

    def _aside(self) -> Draft | None:
        """The other object whose place is being given: the lamp in "with a lamp on it" or "a lamp is on it"."""
        if self.link and self.link.name == "with" and self.previous:
            return self.previous
        return None if self.subject is self.target or self.subject in self.viewpoint.values() else self.subject

    def _reverse(self, name: str) -> None:
        """Turn "the lamp is on it" into "it holds the lamp"."""
        if not (other := self._aside()):
            return
        reverse = sense("reversed", name) or name
        for owner in (self.target, *self.others):
            for index, (clause, anchors) in enumerate(owner.said):
                if clause.name == "with" and anchors == [other]:
                    owner.said[index] = replace(clause, name=reverse), anchors
        if other is self.subject:
            self.target.said.append((Clause(reverse, negated=self.negated), [other]))
        self.previous, self.negated = None, False

    def _say(self, clause: Clause, anchors: list[Draft]) -> None:
        """In "the chair by the desk near the door", both the desk and perhaps the chair are near the door."""
        clause = replace(clause, negated=self.negated)
        if self.ordinal and clause.name.startswith(_ORDERED):
            clause, self.ordinal = replace(clause, ordinal=self.ordinal), None
        if self.previous and self.previous.phrase.noun:
            self.previous.said.append((clause, anchors))
            clause = replace(clause, doubtful=True)
        self.subject.said.append((clause, anchors))

    def _view(self, view: Token) -> None:
        link: Part = STOP
        while self._peek().among("link", "joint:from", "joint:to") or _is_side(self._peek()):
            link = self._take()  # the last counts, as in "standing at the foot of the bed"
        phrase = self._take_phrase()
        if not phrase and view.meaning == "facing" and self._peek() is self.target_phrase:
            phrase = NounPhrase(noun=self.target_phrase.noun)
        if view.meaning == "entering" and not (phrase and phrase.noun):
            phrase = NounPhrase(noun="door")
        if phrase and phrase.noun:
            self.subject = self.viewpoint[_role(view, link)] = Draft.of(phrase)
            self.previous = self.link = None

    def _new(self, phrase: NounPhrase) -> Draft:
        self.others.append(Draft.of(phrase))
        return self.others[-1]

    def _tie_loose_ends(self) -> None:
        """An ordinal counts along something, and whatever was named and never linked is likely close by."""
        said = self.target.said
        if self.ordinal:
            along = next((at for at, (clause, _) in enumerate(said) if clause.name.startswith(_ORDERED)), None)
            if along is None:
                said.append((Clause("end", ordinal=self.ordinal), []))
            else:
                said[along] = replace(said[along][0], ordinal=self.ordinal), said[along][1]
        linked = {
            anchor for owner in (self.target, *self.others, *self.viewpoint.values()) for anchor in owner.anchors()
        }
        loose = [other for other in self.others if other not in linked and not other.phrase.guessed]
        if self.target_phrase.beside:
            loose.append(Draft(NounPhrase(noun=self.target_phrase.beside)))
        said += [(Clause("near", doubtful=True), [other]) for other in loose]


def _is_side(part: Part) -> bool:
    return isinstance(part, NounPhrase) and part.headless and not part.traits and not part.looks


def _role(view: Token, link: Part) -> str:
    if link.among("link:in_front", "link:foot_of", "link:end_of"):
        return "facing"
    if view.meaning == "facing":
        return "standing" if link.among("joint:from") or view.text.endswith("from") else "facing"
    return "using" if view.text.startswith(("si", "se", "sa", "l")) and link.among("link:on", "link:in") else "standing"
