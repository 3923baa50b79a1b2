"""As much of the `turtle` module as the Free Python Games use, on Pyxel's images at half their size."""

from collections.abc import Callable

import pyxel
from images import Image, colors

SIZE = 210
COLORS = {"black": 0x000000, "white": 0xFFFFFF, "blue": 0x0000FF, "red": 0xFF0000, "yellow": 0xFFFF00}
CLEAR = len(COLORS)
HEADINGS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def _number(color: str) -> int:
    return list(COLORS).index(color)


def _pixel(x: float, y: float) -> tuple[float, float]:
    return (SIZE + x) / 2, (SIZE - y) / 2


class Turtle:
    """Draws on a layer of its own, in dots, text and upright rectangles."""

    def __init__(self, visible: bool = False) -> None:
        self.layer = Image(SIZE, SIZE)
        self.x = self.y = 0.0
        self.quarter_turns = self.ink = 0
        self.corners: list[tuple[float, float]] = []
        self.clear()
        screen.turtles.append(self)

    def clear(self) -> None:
        self.layer.cls(CLEAR)

    def color(self, name: str) -> None:
        self.ink = _number(name)

    def goto(self, x: float, y: float) -> None:
        self.x, self.y = x, y

    def left(self, degrees: int) -> None:
        self.quarter_turns += degrees // 90

    def forward(self, distance: float) -> None:
        right, up = HEADINGS[self.quarter_turns % 4]
        self.goto(self.x + right * distance, self.y + up * distance)
        self.corners.append(_pixel(self.x, self.y))

    def begin_fill(self) -> None:
        self.corners = []

    def end_fill(self) -> None:
        (left, top), (right, bottom) = min(self.corners), max(self.corners)
        self.layer.rect(left, top, right - left, bottom - top, self.ink)

    def dot(self, diameter: float, color: str) -> None:
        self.layer.circ(*_pixel(self.x, self.y), diameter / 4, _number(color))

    def write(self, text: object) -> None:
        self.layer.text(*_pixel(self.x, self.y + 2 * pyxel.FONT_HEIGHT), str(text), self.ink)

    def up(self) -> None:
        """No line is ever drawn."""

    down = up
    # The games undo only the one text on a layer.
    undo = clear


class Screen:
    def __init__(self) -> None:
        self.turtles: list[Turtle] = []
        self.background = _number("white")
        self.keys: dict[str, Callable[[], None]] = {}
        self.on_click: Callable[[float, float], None] | None = None
        # Each frame is one of the game's timers. The game is over once it sets no other.
        self.timer: Callable[[], None] | None = None

    def update(self) -> None:
        for key, action in self.keys.items():
            if pyxel.btn(key):
                action()
        if self.on_click and pyxel.btnp("MOUSE_BUTTON_LEFT"):
            self.on_click(2 * pyxel.mouse_x - SIZE, SIZE - 2 * pyxel.mouse_y)
        due, self.timer = self.timer, None
        if due:
            due()

    def draw(self) -> None:
        pyxel.screen.cls(self.background)
        # The first turtle is the module's own, which draws what moves.
        for turtle in self.turtles[1:] + self.turtles[:1]:
            pyxel.screen.blt(0, 0, turtle.layer, 0, 0, SIZE, SIZE, CLEAR)


screen: Screen


def reset_screen() -> None:
    global screen
    pyxel.init(SIZE, SIZE)
    colors[:] = COLORS.values()
    screen = Screen()
    own = Turtle()
    globals().update(clear=own.clear, goto=own.goto, dot=own.dot, up=own.up)


def bgcolor(name: str) -> None:
    screen.background = _number(name)


def onkey(action: Callable[[], None], key: str) -> None:
    screen.keys[f"KEY_{key.upper()}"] = action


def onscreenclick(action: Callable[[float, float], None]) -> None:
    screen.on_click = action


def ontimer(action: Callable[[], None], _millis: int) -> None:
    screen.timer = action


def done() -> None:
    pyxel.run(screen.update, screen.draw)


def update(*_: object) -> None:
    """Every frame is shown anyway."""


setup = hideturtle = tracer = listen = update
