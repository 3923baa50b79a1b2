"""Key and mouse events, in the original's form."""

import copy
import json
from collections.abc import Iterable
from typing import Any, TypeAlias, TypeVar

from . import _native
from .errors import InvalidError
from .support.checks import to_json

_Same = TypeVar("_Same", bound="_Action")


class _Action:
    _device: str
    bson_obj: dict[str, Any]

    def with_event(self: _Same, event: str) -> _Same:
        """A copy that is this kind of event."""
        changed = copy.copy(self)
        changed.bson_obj = {**self.bson_obj, "Type": event}
        return changed

    def to_bsonable(self) -> dict[str, Any]:
        """The event as `muniverse-bind` takes it."""
        return {self._device: self.bson_obj}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.bson_obj})"


class MouseAction(_Action):
    """A `mousePressed`, `mouseReleased` or `mouseMoved`, in the game's own pixels."""

    _device = "MouseEvent"

    def __init__(self, event: str, x: float = 0, y: float = 0, button: str = "left", click_count: int = 0) -> None:
        self.bson_obj = {"Type": event, "X": x, "Y": y, "Button": button, "ClickCount": click_count}


class KeyAction(_Action):
    """A `keyDown`, `rawKeyDown` or `keyUp`. The rest follows from `code`, `text` and `modifiers`."""

    _device = "KeyEvent"

    def __init__(
        self,
        event: str,
        modifiers: int = 0,
        timestamp: float = 0,
        text: str = "",
        key: str = "",
        unmodified_text: str = "",
        key_identifier: str = "",
        code: str = "",
        auto_repeat: bool = False,
        is_keypad: bool = False,
        is_system_key: bool = False,
        windows_virtual_key_code: int = 0,
        native_virtual_key_code: int = 0,
    ) -> None:
        given = {name: value for name, value in locals().items() if name not in ("self", "event")}
        self.bson_obj = {"Type": event} | {name.title().replace("_", ""): value for name, value in given.items()}


Action: TypeAlias = KeyAction | MouseAction | str


def key_for_code(code: str) -> KeyAction | None:
    """The key with this `KeyboardEvent.code`, or None. It needs `with_event` before it can be sent."""
    known = _native.key(code)
    if known is None:
        return None
    action = KeyAction("")
    action.bson_obj.update({name[0].upper() + name[1:]: value for name, value in json.loads(known).items()})
    return action


def notations(actions: Iterable[Action]) -> list[str]:
    """Without the keys that no game can allow, because we do not know them."""
    return [notation for notation in map(_notation, actions) if notation is not None]


def _notation(action: object) -> str | None:
    if isinstance(action, str):
        return action
    if isinstance(action, _Action):
        return _native.notation(to_json("an action", action.to_bsonable()))
    raise InvalidError(f"{action!r} is not a KeyAction, a MouseAction or text such as '+Space'")
