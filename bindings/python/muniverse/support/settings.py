"""How to open a game: the keywords that every interface shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from .. import _native
from ..errors import InvalidError
from .checks import Path, absolute, pair, to_json, whole

MAX_SIDE = 4096


@dataclass(frozen=True)
class Settings:
    """docs/python.md describes each."""

    container: str | None = None
    chrome_host: str | None = None
    game_host: str | None = None
    backend: str = "auto"
    games_dir: Path | None = None
    size: Sequence[int] | None = None
    options: Mapping[str, Any] | None = None
    timeout: float = 30.0
    grayscale: bool = False
    jpeg_quality: int | None = None
    record: Path | None = None
    inputs_only: bool = False
    cursor: bool | Sequence[float] | None = None
    gpu: bool = False
    fonts: str | None = None
    sandbox: bool = True
    isolate: bool = False
    draw_at_size: bool = False

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Settings":
        if unknown := keywords.keys() - {field.name for field in fields(cls)}:
            raise InvalidError(f"there is no keyword {min(unknown)!r} here; docs/python.md lists them")
        return cls(**keywords)

    @property
    def options_json(self) -> str:
        return to_json("`options`", {} if self.options is None else self.options)

    def checked(self, spec: Mapping[str, Any]) -> "Settings":
        """In the forms that the native module takes."""
        if (self.chrome_host is None) != (self.game_host is None):
            raise InvalidError("`chrome_host` and `game_host` go together; set both or neither")
        if self.container is not None and self.chrome_host is not None:
            raise InvalidError("`container` does not go with `chrome_host`; choose one")
        if self.inputs_only and self.record is None:
            raise InvalidError("`inputs_only` needs `record`, a folder")
        if not isinstance(self.sandbox, bool | int | np.bool_):
            raise InvalidError(f"`sandbox` is {self.sandbox!r}; use True or False")
        if self.jpeg_quality is not None:
            whole("`jpeg_quality`", self.jpeg_quality, 0, 100)
        sides = () if self.size is None else pair("`size`", self.size)
        centre = (spec.get("Width", 0) // 2, spec.get("Height", 0) // 2)
        cursor = centre if self.cursor is True else None if self.cursor is False else self.cursor
        checked = replace(
            self,
            games_dir=absolute(spec.get("GamesDir") if self.games_dir is None else self.games_dir),
            record=absolute(self.record),
            size=tuple(whole("a side of `size`", side, 1, MAX_SIDE) for side in sides) or None,
            cursor=None if cursor is None else pair("`cursor`", cursor),
            grayscale=bool(self.grayscale),
            gpu=bool(self.gpu),
            isolate=bool(self.isolate),
            draw_at_size=bool(self.draw_at_size),
            sandbox=bool(self.sandbox),
            inputs_only=bool(self.inputs_only),
        )
        try:
            _native.check(checked)
        except TypeError as error:
            raise InvalidError(f"a keyword has the wrong type: {error} ({error.__cause__})") from None
        return checked
