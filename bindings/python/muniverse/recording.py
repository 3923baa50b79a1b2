"""Episodes on disk, ours or the original's."""

import contextlib
import json
import os
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from .actions import Action, notations
from .errors import InvalidError
from .support.checks import Path, whole
from .support.settings import Settings

_MAX_INDEX = 2**32 - 1


class RecordedStep(NamedTuple):
    """A step's inputs and outcome. Events that are read are text, which `Env.step` takes."""

    seconds: float
    events: Sequence[Action]
    reward: float
    done: bool
    truncated: bool = False


class Recording:
    """One episode's folder. With `salvage`, as much of a damaged one as can be read."""

    def __init__(self, path: Path, *, salvage: bool = False) -> None:
        self.path, self._salvage = os.path.abspath(path), salvage
        self._native = _native.Recording(self.path, salvage)

    @classmethod
    def create(cls, path: Path) -> "Recording":
        """Starts one in a new folder. It has no seed; those of `record=` can be replayed."""
        _native.Recording.create(os.fspath(path)).finish()
        return cls(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.path, self._salvage)

    @property
    def setup(self) -> dict[str, Any] | None:
        """The game, seed, observation options and browser. The original recorded none."""
        setup: dict[str, Any] | None = json.loads(self._native.setup())
        return setup and {**setup, "seed": int(setup["seed"])}

    @property
    def is_finished(self) -> bool:
        """Whether its writer finished it."""
        return self._native.is_finished()

    @property
    def num_obs(self) -> int:
        """How many frames it has."""
        return self._native.num_obs()

    @property
    def num_steps(self) -> int:
        """How many steps it has."""
        return self._native.num_steps()

    def steps(self) -> list[RecordedStep]:
        """Every step, in order."""
        return [self.read_step(index) for index in range(self.num_steps)]

    def read_step(self, index: int) -> RecordedStep:
        """One step, counted from 0."""
        return RecordedStep(*self._native.read_step(whole("the index", index, 0, _MAX_INDEX)))

    def read_obs(self, index: int) -> NDArray[np.uint8]:
        """One frame, counted from 0."""
        return self._native.read_obs(whole("the index", index, 0, _MAX_INDEX))

    def steps_before_obs(self, index: int) -> int | None:
        """How many steps came before a frame. The original did not record that."""
        return self._native.steps_before_obs(whole("the index", index, 0, _MAX_INDEX))

    def write_step(self, step: RecordedStep) -> None:
        """Adds a step."""
        self._native.write_step((step.seconds, notations(step.events), step.reward, step.done, step.truncated))

    def write_obs(self, frame: NDArray[np.uint8]) -> None:
        """Adds a frame of height × width × 3, or × 1."""
        if not isinstance(frame, np.ndarray) or frame.dtype != np.uint8 or frame.ndim != 3:
            raise InvalidError("a frame must be a uint8 array of height × width × 3, or × 1")
        self._native.write_obs(frame)

    def finish(self) -> None:
        """Waits for the frames, and makes the recording readable by the original."""
        self._native.finish()

    def verify(self, **settings: Any) -> None:
        """Plays the inputs again, and raises `DivergedError` at the first reward or frame that differs."""
        with contextlib.closing(self._replay(settings)) as replay:
            replay.verify()

    def replay(self, **settings: Any) -> Iterator[NDArray[np.uint8]]:
        """As `verify`, but yields the frame after the reset and after each step, at any `size`."""
        with contextlib.closing(self._replay(settings)) as replay:
            while (frame := replay.next_frame()) is not None:
                yield frame

    def first_view(self, **settings: Any) -> Any:
        """What a player knew of the state after the reset, such as a web task's instruction."""
        with contextlib.closing(self._replay(settings)) as replay:
            replay.next_frame()
            return json.loads(replay.view())

    def _replay(self, settings: dict[str, Any]) -> _native.Replay:
        if settings.get("record") or settings.get("cursor"):
            raise InvalidError("a replay takes no `record` or `cursor`; it draws the cursor that was recorded")
        replay = _native.Replay(self.path, self._salvage, Settings.of(settings).checked({}))
        for difference in replay.differences():
            warnings.warn(difference, stacklevel=3)
        return replay


def _reopen(path: str, salvage: bool) -> Recording:
    return Recording(path, salvage=salvage)
