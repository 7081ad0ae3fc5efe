"""The VLM's parses, kept between runs, so that ablations neither pay for them nor differ in them."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ground3d.settings import Settings
from ground3d.vlm.noun_parse import NounParse, parse_prompt

_PARSE = TypeAdapter(NounParse)


@dataclass(frozen=True)
class ParseCache:
    """A file for each parse, so that runs can share it without a lock. One that can't be read or written is a miss."""

    model: str
    settings: Settings

    def get(self, command: str) -> NounParse | None:
        try:
            return _PARSE.validate_json(self._path(command).read_bytes())
        except (OSError, ValidationError):
            return None

    def put(self, command: str, parse: NounParse) -> None:
        path = self._path(command)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_PARSE.dump_json(parse))

    def _path(self, command: str) -> Path:
        settings = self.settings
        question = parse_prompt(command, settings.constrained)
        sampling = settings.constrained, settings.temperature, settings.seed, settings.reply_tokens
        key = hashlib.sha256(json.dumps([self.model, question.system, question.text, sampling]).encode()).hexdigest()
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ground3d", "parses-1", f"{key}.json")
