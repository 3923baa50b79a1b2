"""One game, driven by events and durations. This is the original's interface, with additions."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from .actions import Action, notations
from .errors import InvalidError
from .spec import Spec
from .support.checks import Path, seed_of, to_json
from .support.handle import Handle
from .support.settings import Settings


class Env:
    """A game whose time moves only in `step`. A copy, or a pickle, is a new environment of the same game.

        with muniverse.Env(muniverse.spec_for_name("TRexRunner-v0"), size=(84, 84)) as env:
            env.reset(seed=0)
            reward, done = env.step(1 / 15, "+Space")
            frame = env.observe()

    The usual keywords are `size` and `grayscale` for the frames, `options` for the game, `record` for a folder of
    recordings, `games_dir` for games of your own, and `backend`. docs/python.md describes them all.
    """

    truncated = False
    """Whether a limit of the game's ended the episode, in the last step."""

    def __init__(
        self,
        spec: Spec | None,
        container: str | None = None,
        chrome_host: str | None = None,
        game_host: str | None = None,
        backend: str = "auto",
        games_dir: Path | None = None,
        size: Sequence[int] | None = None,
        options: Mapping[str, Any] | None = None,
        timeout: float = 30.0,
        *,
        grayscale: bool = False,
        jpeg_quality: int | None = None,
        record: Path | None = None,
        inputs_only: bool = False,
        cursor: bool | Sequence[float] | None = None,
        gpu: bool = False,
        fonts: str | None = None,
        sandbox: bool = True,
        isolate: bool = False,
        draw_at_size: bool = False,
    ) -> None:
        keywords = {name: value for name, value in locals().items() if name not in ("self", "spec")}
        if not isinstance(spec, dict):
            raise InvalidError(f"the spec is {spec!r}, not a dict; `spec_for_name` gives one, or None for a wrong name")
        self.__setstate__((spec, Settings(**keywords).checked(spec)))
        # The original reports a game or a browser that cannot be opened here, and not at the first reset.
        self._handle.call(lambda _: None)

    def __getstate__(self) -> tuple[Spec, Settings]:
        return self.spec, self._settings

    def __setstate__(self, state: tuple[Spec, Settings]) -> None:
        self.spec, self._settings = state
        self._handle = Handle(partial(_native.Env, to_json("the spec", self.spec), self._settings))

    def reset(self, seed: int | None = None) -> None:
        """Starts an episode. Without a seed, one is drawn at random."""
        checked = None if seed is None else seed_of(seed)
        self._handle.call(lambda env: env.reset(checked))
        self._handle.warn_once(_native.Env.warnings)
        self.truncated = False

    def step(self, seconds: float, *actions: Action) -> tuple[float, bool]:
        """Sends the actions, advances the game, and returns the reward and whether the episode ended."""
        reward, done, self.truncated = self._handle.call(lambda env: env.step(seconds, notations(actions)))
        return reward, done

    def step_and_observe(self, seconds: float, *actions: Action) -> tuple[float, bool, NDArray[np.uint8]]:
        """`step` and `observe` in one round trip."""
        events = notations(actions)
        reward, done, self.truncated, frame = self._handle.call(lambda env: env.step_and_observe(seconds, events))
        return reward, done, frame

    def observe(self) -> NDArray[np.uint8]:
        """The frame after the last step: height × width × 3, or × 1 with `grayscale`."""
        return self._handle.call(_native.Env.observe)

    def state(self) -> Any:
        """What the adapter's `state()` returns, or None if it has none."""
        return json.loads(self._handle.call(_native.Env.state))

    def view(self) -> Any:
        """What a player may know of the state. In most games that is all of it."""
        return json.loads(self._handle.call(_native.Env.view))

    @property
    def lives(self) -> int | None:
        """How many lives are left, if the game says."""
        return self._handle.call(_native.Env.lives)

    def log(self) -> list[str]:
        """The episode's console output, uncaught errors, failed requests and blocked actions."""
        return self._handle.call(_native.Env.log)

    @property
    def episode_seed(self) -> int | None:
        """The seed of the latest reset."""
        return self._handle.call(_native.Env.seed)

    def save(self) -> bytes:
        """This moment, for `restore` in any environment of the same game."""
        return self._handle.call(_native.Env.save)

    def restore(self, snapshot: bytes) -> None:
        """Returns to a saved moment, by playing its steps again unobserved."""
        self.truncated = self._handle.call(lambda env: env.restore(snapshot))

    def close(self) -> None:
        """Closes the page, and finishes any recording. A call that hangs in another thread raises `ClosedError`."""
        self._handle.close()

    def __enter__(self) -> "Env":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
