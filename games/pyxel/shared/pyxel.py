"""As much of the `pyxel` module as these games use. It makes no sound, and a sound is over as soon as it starts."""

import math
import random
from array import array
from collections.abc import Callable
from typing import Any

import resources
from images import COLORS, Image, Tilemap, colors, images, tilemaps

NUM_COLORS, NUM_SOUNDS, FONT_WIDTH, FONT_HEIGHT = COLORS, 64, 4, 6
COLOR_NAMES = "BLACK NAVY PURPLE GREEN BROWN DARK_BLUE LIGHT_BLUE WHITE RED ORANGE YELLOW LIME CYAN GRAY PINK PEACH"
USUAL_COLORS = (
    "000000 2b335f 7e2072 19959c 8b4852 395c98 a9c1ff eeeeee d4186c d38441 e9c35b 70c6a9 7696de a3a3a3 ff9798 edc7b0"
)
DRAWING = "clip camera dither pal cls pset line rect rectb circ circb text blt bltm"
BANK_SIZE = 256

width = height = frame_count = mouse_x = mouse_y = 0
screen: Image
callbacks: tuple[Callable[[], None], Callable[[], None]]
# The keys that are down, and those that went down or came up since the last frame.
held, pressed, released = set[str](), set[str](), set[str]()
globals().update({f"COLOR_{name}": number for number, name in enumerate(COLOR_NAMES.split())})


def __getattr__(name: str) -> str:
    """A key is known by its name."""
    if not name.startswith(("KEY_", "MOUSE_", "GAMEPAD")):
        raise AttributeError(f"this pyxel module has no {name}")
    globals()[name] = name
    return name


def init(screen_width: int, screen_height: int, **_: Any) -> None:
    global width, height, screen
    width, height, screen = screen_width, screen_height, Image(screen_width, screen_height)
    colors[:] = [int(color, 16) for color in USUAL_COLORS.split()]
    images[:] = [Image(BANK_SIZE, BANK_SIZE) for _ in range(3)]
    tilemaps[:] = [Tilemap(BANK_SIZE, BANK_SIZE, 0) for _ in range(8)]
    globals().update({name: getattr(screen, name) for name in DRAWING.split()})


def load(filename: str, exclude_images: bool = False, exclude_tilemaps: bool = False, **_: Any) -> None:
    if not exclude_images:
        for image, grid in zip(images, resources.read_pyxres(filename, "images"), strict=False):
            image.write(0, 0, grid[-1])
    if not exclude_tilemaps:
        for index, (columns, rows, source, tiles) in enumerate(resources.read_pyxres(filename, "tilemaps")):
            tilemaps[index] = Tilemap(columns, rows, source, b"".join(tiles))


def run(update: Callable[[], None], draw: Callable[[], None]) -> None:
    """Returns at once, since the page calls for each frame."""
    global callbacks
    callbacks = update, draw


def btn(key: str) -> bool:
    return key in held or key in pressed


def btnp(key: str) -> bool:
    return key in pressed


def btnr(key: str) -> bool:
    return key in released


def _nothing(*_: Any, **__: Any) -> None:
    return None


class _Silence:
    set = mml = _nothing


play = playm = stop = play_pos = mouse = _nothing
sounds = musics = channels = [_Silence()] * NUM_SOUNDS

_cell = array("f", [0])


def _single(value: float) -> float:
    """Pyxel's own arithmetic has this precision."""
    _cell[0] = value
    return _cell[0]


_RADIANS, _DEGREES = _single(math.pi / 180), _single(180 / _single(math.pi))


def sin(deg: float) -> float:
    return _single(math.sin(_single(_single(deg) * _RADIANS)))


def cos(deg: float) -> float:
    return _single(math.cos(_single(_single(deg) * _RADIANS)))


def atan2(y: float, x: float) -> float:
    return _single(_single(math.atan2(_single(y), _single(x))) * _DEGREES)


def sqrt(x: float) -> float:
    return _single(math.sqrt(_single(x)))


def floor(x: float) -> int:
    return math.floor(_single(x))


def ceil(x: float) -> int:
    return math.ceil(_single(x))


def clamp(x: float, lower: float, upper: float) -> float:
    return min(max(x, lower), upper)


def rndi(a: int, b: int) -> int:
    return min(a, b) + int(random.random() * (abs(b - a) + 1))


def rndf(a: float, b: float) -> float:
    return a + (b - a) * random.random()


# The episode's seed decides instead.
rseed = _nothing
_slopes: list[tuple[float, float]] = []


def nseed(_: int) -> None:
    _slopes[:] = [(cos(angle), sin(angle)) for angle in (360 * random.random() for _ in range(256))]


def noise(x: float, y: float) -> float:
    """Gradient noise from -1 to 1, of the same kind as Pyxel's but with other values."""
    total = 0.0
    for column in (math.floor(x), math.floor(x) + 1):
        for row in (math.floor(y), math.floor(y) + 1):
            slope_x, slope_y = _slopes[(37 * column + 101 * row) % len(_slopes)]
            weights = [near**3 * (10 - 15 * near + 6 * near**2) for near in (1 - abs(x - column), 1 - abs(y - row))]
            total += weights[0] * weights[1] * (slope_x * (x - column) + slope_y * (y - row))
    return math.sqrt(2) * total
