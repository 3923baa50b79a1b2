"""Reads the files that Pyxel's games load, in the forms that these games have. A reset reads none of them again."""

import json
import re
import struct
import zipfile
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

Grid = tuple[int, int, int, list[bytes]]


@cache
def read_pyxres(filename: str, table: str) -> list[Grid]:
    """The width, height, image and rows of each of the file's `images` or `tilemaps`."""
    with zipfile.ZipFile(filename) as archive:
        text = archive.read("pyxel_resource.toml").decode()
    pattern = rf"\[\[{table}\]\]\s+width = (\d+)\s+height = (\d+)\s+(?:imgsrc = (\d+)\s+)?data = (.*)"
    grids = []
    for width, height, image, data in re.findall(pattern, text):
        # A short row repeats its last value, and the last row is repeated too.
        length = int(width) * (2 if image else 1)
        rows = [bytes(row).ljust(length, bytes(row[-1:])) for row in json.loads(data)]
        grids.append((int(width), int(height), int(image or 0), rows + rows[-1:] * (int(height) - len(rows))))
    return grids


@cache
def read_tmx(filename: str, layer: int) -> tuple[int, int, bytes]:
    """A layer's width and height, and each tile's column and row in the tile set."""
    text = Path(filename).read_text()
    first, columns = map(int, re.findall(r'<tileset firstgid="(\d+)".* columns="(\d+)"', text)[0])
    width, height, data = re.findall(r'<layer .*width="(\d+)" height="(\d+)".*>\s*<data.*>([^<]*)', text)[layer]
    numbers = [max(number - first, 0) for number in json.loads(f"[{data}]")]
    return int(width), int(height), bytes(part for number in numbers for part in (number % columns, number // columns))


def read_png(filename: str, colors: Sequence[int]) -> list[bytes]:
    """The rows of a picture with a palette and no filters, each pixel as the nearest of `colors`."""
    file, at, chunks = Path(filename).read_bytes(), 8, dict[bytes, bytes]()
    while at < len(file):
        length, kind = struct.unpack_from(">I4s", file, at)
        chunks[kind] = chunks.get(kind, b"") + file[at + 8 : at + 8 + length]
        at += 12 + length
    width, _, depth, form = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    lines = zlib.decompress(chunks[b"IDAT"])
    if (depth, form) != (8, 3) or any(lines[:: width + 1]):
        raise ValueError(f"{filename} is in a form of PNG that is not read here")

    def nearest(rgb: tuple[int, ...]) -> int:
        distances = [sum((a - b) ** 2 for a, b in zip(rgb, color.to_bytes(3, "big"), strict=True)) for color in colors]
        return distances.index(min(distances))

    numbers = bytes(map(nearest, struct.iter_unpack("3B", chunks[b"PLTE"]))).ljust(256, b"\0")
    return [lines[start : start + width].translate(numbers) for start in range(1, len(lines), width + 1)]
