"""What an agent wants held, and the events that bring it about."""

from typing import NamedTuple

from .. import _native

UP, DOWN, CLICK, SCROLL_UP, SCROLL_DOWN = range(5)
SCROLL_PIXELS = {SCROLL_UP: -50, SCROLL_DOWN: 50}


class Intent(NamedTuple):
    """What a step holds. With no `point`, the pointer stays where it is.

    After the key codes, `keys` has what other devices hold, as events such as "+pad 0" or "+touch 0 20 30".
    """

    keys: tuple[str, ...] = ()
    point: tuple[int, int] | None = None
    button: int = UP


def events_between(before: Intent, wanted: Intent, tap_keys: bool) -> list[str]:
    return _native.events_between(before, wanted, tap_keys)


def intent_after(before: Intent, events: list[str]) -> Intent:
    """The one intent that could have given these events. `events_between` says whether it did."""
    keys = [key for key in before.keys if " " not in key]
    point, button = before.point, DOWN if before.button == DOWN else UP
    was_pressed = False
    for name, *numbers in map(str.split, events):
        if name in ("move", "+left", "-left"):
            point = (int(float(numbers[0])), int(float(numbers[1])))
            was_pressed |= name == "+left"
            button = {"+left": DOWN, "-left": CLICK if was_pressed else UP}.get(name, button)
        elif name == "wheel":
            button = SCROLL_DOWN if float(numbers[3]) > 0 else SCROLL_UP
        elif not numbers:
            keys = [key for key in keys if key != name[1:]] + ([name[1:]] if name[0] == "+" else [])
    return Intent((*keys, *_native.devices_after(before, events)), point, button)
