"""Pyxel's images and tile maps. Drawing is written down as commands, which `rasterizer.js` carries out later."""

import math
from array import array
from collections.abc import Callable, Sequence

import resources

Tile = tuple[int, int]
CHOOSE, SHOW, CLEAR, DOT, LINE, RECTANGLE, FRAME, CIRCLE, TEXT, COPY = range(10)
COLORS = 16
TILE = 8


class Queue:
    """The commands that have not been carried out yet."""

    rasterize: Callable[[int, int], None]

    def __init__(self) -> None:
        self.values: list[float] = []
        self.chosen: Image | None = None
        # The commands hold addresses, so what they draw on and from must stay alive.
        self.targets: set[Image] = set()
        self.sources: list[object] = []

    def forget(self) -> None:
        self.values.clear()
        self.targets.clear()
        self.sources.clear()
        self.chosen = None

    def flush(self) -> None:
        if self.values:
            packed = array("d", self.values)
            self.rasterize(*packed.buffer_info())
        self.forget()


queue = Queue()
images: "list[Image]" = []
tilemaps: "list[Tilemap]" = []
colors: list[int] = []


class Image:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.pixels = array("B", bytes(width * height))
        self._place = (self.pixels.buffer_info()[0], width, height)
        self._clip: tuple[float, ...] = (0, 0, width, height)
        self._camera: tuple[float, float] = (0, 0)
        self._opacity = 1.0
        self._palette = list(range(COLORS))

    def _add(self, *command: float) -> None:
        if queue.chosen is not self:
            queue.chosen = self
            queue.targets.add(self)
            queue.values += (CHOOSE, 26, *self._place, *self._clip, *self._camera, self._opacity, *self._palette)
        queue.values += command

    def clip(self, *area: float) -> None:
        self._clip, queue.chosen = area or (0, 0, self.width, self.height), None

    def camera(self, x: float = 0, y: float = 0) -> None:
        self._camera, queue.chosen = (x, y), None

    def dither(self, alpha: float) -> None:
        self._opacity, queue.chosen = alpha, None

    def pal(self, col1: int | None = None, col2: int = 0) -> None:
        queue.chosen = None
        if col1 is None:
            self._palette = list(range(COLORS))
        else:
            self._palette[col1] = col2

    def cls(self, col: int) -> None:
        # A frame that the next one covers within a step is never drawn.
        if queue.targets == {self}:
            queue.forget()
        self._add(CLEAR, 1, col)

    def pset(self, x: float, y: float, col: int) -> None:
        self._add(DOT, 3, x, y, col)

    def line(self, x1: float, y1: float, x2: float, y2: float, col: int) -> None:
        self._add(LINE, 5, x1, y1, x2, y2, col)

    def rect(self, x: float, y: float, w: float, h: float, col: int) -> None:
        self._add(RECTANGLE, 5, x, y, w, h, col)

    def rectb(self, x: float, y: float, w: float, h: float, col: int) -> None:
        self._add(FRAME, 5, x, y, w, h, col)

    def circ(self, x: float, y: float, r: float, col: int) -> None:
        self._add(CIRCLE, 5, x, y, r, col, True)

    def circb(self, x: float, y: float, r: float, col: int) -> None:
        self._add(CIRCLE, 5, x, y, r, col, False)

    def text(self, x: float, y: float, s: str, col: int) -> None:
        codes = s.encode()
        self._add(TEXT, 3 + len(codes), x, y, col, *codes)

    def blt(
        self, x: float, y: float, img: "int | Image", u: float, v: float, w: float, h: float, colkey: int | None = None
    ) -> None:
        source = images[img] if isinstance(img, int) else img
        queue.sources.append(source)
        self._add(COPY, 13, x, y, u, v, w, h, -1 if colkey is None else colkey, *source._place, 0, 0, 0)

    def bltm(
        self, x: float, y: float, tm: int, u: float, v: float, w: float, h: float, colkey: int | None = None
    ) -> None:
        tilemap = tilemaps[tm]
        queue.sources.append(tilemap)
        tiles = (tilemap.tiles.buffer_info()[0], tilemap.width, tilemap.height)
        self._add(COPY, 13, x, y, u, v, w, h, -1 if colkey is None else colkey, *images[tilemap.imgsrc]._place, *tiles)

    def set(self, x: int, y: int, data: Sequence[str]) -> None:
        self.write(x, y, [bytes(int(digit, 16) for digit in row if not digit.isspace()) for row in data])

    def load(self, x: int, y: int, filename: str) -> None:
        self.write(x, y, resources.read_png(filename, colors))

    def write(self, x: int, y: int, rows: Sequence[bytes]) -> None:
        queue.flush()
        for number, row in enumerate(rows[: self.height - y]):
            start, fitting = (y + number) * self.width + x, row[: self.width - x]
            self.pixels[start : start + len(fitting)] = array("B", fitting)

    def show(self) -> None:
        """Puts this image on the page's canvas."""
        self._add(SHOW, len(colors), *colors)
        queue.flush()


class Tilemap:
    """Each tile is two bytes: its column and row in an image."""

    def __init__(self, width: int, height: int, img: int, tiles: bytes = b"") -> None:
        self.width, self.height, self.imgsrc = width, height, img
        self.tiles = array("B", tiles or bytes(2 * width * height))
        self._wall_sets: dict[int, tuple[list[Tile], frozenset[Tile]]] = {}

    @staticmethod
    def from_tmx(filename: str, layer: int) -> "Tilemap":
        width, height, tiles = resources.read_tmx(filename, layer)
        return Tilemap(width, height, 0, tiles)

    def _index(self, x: float, y: float) -> int | None:
        column, row = math.floor(x + 0.5), math.floor(y + 0.5)
        return 2 * (row * self.width + column) if 0 <= column < self.width and 0 <= row < self.height else None

    def pget(self, x: float, y: float) -> Tile:
        at = self._index(x, y)
        return (0, 0) if at is None else (self.tiles[at], self.tiles[at + 1])

    def pset(self, x: float, y: float, tile: Tile) -> None:
        if (at := self._index(x, y)) is not None:
            self.tiles[at], self.tiles[at + 1] = tile

    def blt(self, x: int, y: int, tm: int, u: int, v: int, w: int, h: int) -> None:
        source = tilemaps[tm]
        for row in range(h):
            to, start = 2 * ((y + row) * self.width + x), 2 * ((v + row) * source.width + u)
            self.tiles[to : to + 2 * w] = source.tiles[start : start + 2 * w]

    def collide(
        self, x: float, y: float, w: float, h: float, dx: float, dy: float, walls: list[Tile]
    ) -> tuple[float, float]:
        """How far a box gets before it meets a wall. The longer part of its move is made first."""
        if id(walls) not in self._wall_sets:
            self._wall_sets[id(walls)] = walls, frozenset(walls)
        solid = self._wall_sets[id(walls)][1]

        def across(x: float, y: float) -> float:
            return _free_move(x, w, dx, y, h, lambda column, row: self.pget(column, row) in solid)

        def down(x: float, y: float) -> float:
            return _free_move(y, h, dy, x, w, lambda row, column: self.pget(column, row) in solid)

        if abs(dx) >= abs(dy):
            moved = across(x, y)
            return moved, down(x + moved, y)
        moved = down(x, y)
        return across(x, y + moved), moved


def _free_move(
    start: float, length: float, move: float, side: float, breadth: float, is_wall: Callable[[int, int], bool]
) -> float:
    step = 1 if move > 0 else -1
    front = start + length - 1 if move > 0 else start
    for line in range(int(front // TILE) + step, int((front + move) // TILE) + step, step):
        if any(is_wall(line, cell) for cell in range(int(side // TILE), int((side + breadth - 1) // TILE) + 1)):
            return float(TILE * line - length - start if move > 0 else TILE * (line + 1) - start)
    return float(move)
