"""A crow's picture, drawn from its shape and its colour."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from io import BytesIO
from typing import Literal

Shape = Literal["circle", "square", "diamond", "triangle", "hexagon", "star", "shield", "heart", "moon", "drop"]
Point = tuple[float, float]
Colour = tuple[int, int, int]

SIZE = 512  # the least that Slack takes as an app's icon
OVERSAMPLING = 2  # Pillow does not smooth the edges of a polygon

INK = (17, 18, 26)
PAPER = (250, 248, 242)

# Outlines on a square of 100, facing right. A pair is a straight line; six numbers are a Bézier curve.
HEAD = (
    (2, 100),
    (8, 80, 17, 68, 18, 48),
    (18.5, 41, 20, 35, 22, 31),
    (17.5, 30),
    (22, 27, 24, 25, 27, 23.5),
    (24, 20.5),
    (33, 17, 42, 13.5, 51, 17),
    (57, 19, 61, 23, 64, 27.5),
    (66, 46),
    (66, 52, 68, 56, 71, 60),
    (67.5, 59.5),
    (69, 63, 71, 66, 74, 69),
    (70.5, 68.5),
    (72, 72, 74, 75, 76.5, 77.5),
    (74, 77.5),
    (77, 85, 79, 92, 80, 100),
)
UPPER_BEAK = ((60, 26.5), (74, 25.5, 89, 31, 95.5, 44), (84, 40, 70, 39.5, 55, 40.5), (59, 37, 61, 32, 60, 26.5))
LOWER_BEAK = ((55, 41.3), (70, 40.3, 83, 41, 93, 44.2), (84, 47.5, 73, 48.5, 64, 48.5), (62, 45, 59, 43, 55, 41.3))
BRISTLES = ((57, 24), (63, 25, 70, 28, 75, 32), (68, 31.5), (72, 35), (66, 35, 61, 37, 55, 40.5))
SHEEN = ((25, 42), (26, 28, 38, 17.5, 52, 21), (40, 21, 30, 29, 25, 42))
WING = ((8, 100), (10, 86, 16, 73, 22, 64), (19, 76, 18, 88, 21, 100))
BROW = ((42, 25), (56, 25), (55.5, 31), (51, 28.5, 47, 27.5, 42, 28))
EYE = (49, 32.5)
BADGE, BADGE_RADIUS = (45.5, 70), 19


def _trace(outline: Sequence[Sequence[float]]) -> list[Point]:
    points: list[Point] = []
    for step in outline:
        if len(step) == 2:
            points.append((step[0], step[1]))
            continue
        xs, ys = (points[-1][0], *step[0::2]), (points[-1][1], *step[1::2])
        points += [(_bezier(xs, n / 24), _bezier(ys, n / 24)) for n in range(1, 25)]
    return points


def _bezier(controls: Sequence[float], t: float) -> float:
    return sum(math.comb(3, n) * (1 - t) ** (3 - n) * t**n * control for n, control in enumerate(controls))


def _around(radii: Sequence[float], centre: Point = (0, 0)) -> list[Point]:
    """Corners at equal angles, the first straight up."""
    turn = math.tau / len(radii)
    return [(centre[0] + r * math.sin(n * turn), centre[1] - r * math.cos(n * turn)) for n, r in enumerate(radii)]


# Each reaches about 1 from its centre, sized by eye so that all look equally heavy.
BADGES: dict[str, Callable[[], list[Point]]] = {
    "circle": lambda: _around([0.8] * 96),
    "square": lambda: [(-0.7, -0.7), (0.7, -0.7), (0.7, 0.7), (-0.7, 0.7)],
    "diamond": lambda: _around([1.05, 0.8] * 2),
    "triangle": lambda: _around([1.08] * 3, (0, 0.14)),
    "hexagon": lambda: [(y, x) for x, y in _around([0.92] * 6)],
    "star": lambda: _around([1.08, 0.47] * 5, (0, 0.05)),
    "shield": lambda: _trace(
        ((-0.76, -0.78), (0.76, -0.78), (0.82, 0.2, 0.55, 0.7, 0, 1), (-0.55, 0.7, -0.82, 0.2, -0.76, -0.78))
    ),
    "heart": lambda: _trace(((0, 0.9), (-1.7, -0.25, -0.6, -1.3, 0, -0.42), (0.6, -1.3, 1.7, -0.25, 0, 0.9))),
    "moon": lambda: _trace(
        ((0.35, -0.9), (-1.25, -0.85, -1.15, 1.45, 0.8, 0.65), (-0.15, 0.55, -0.3, -0.4, 0.35, -0.9))
    ),
    "drop": lambda: _trace(((0, -1.05), (0.9, 0.1, 0.95, 0.92, 0, 0.94), (-0.95, 0.92, -0.9, 0.1, 0, -1.05))),
}


def _mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def _brightness(colour: Colour) -> float:
    return (0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]) / 255


@lru_cache(64)  # Discord takes a crow's picture anew for each channel
def draw_avatar(shape: str, colour: str) -> bytes:
    """A square PNG of a crow's head with a badge on its breast. All that matters lies inside a round crop."""
    from PIL import Image, ImageDraw

    if shape not in BADGES:
        raise ValueError(f"{shape!r} is not a shape; the shapes are {', '.join(BADGES)}")
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    own = (red, green, blue)
    # A black bird is lost on a dark ground, and so is a dark badge on the bird.
    dark = _brightness(own) < 0.3
    ground = _mix(own, PAPER, 0.55) if dark else own

    side = SIZE * OVERSAMPLING
    image = Image.new("RGB", (side, side), ground)
    pen = ImageDraw.Draw(image)

    def fill(points: Sequence[Point], paint: Colour) -> None:
        pen.polygon([(x * side / 100, y * side / 100) for x, y in points], fill=paint)

    def disc(centre: Point, radius: float, paint: Colour) -> None:
        fill(_around([radius] * 120, centre), paint)

    disc((50, 50), 42, _mix(ground, PAPER, 0.22))
    fill(_trace(HEAD), INK)
    fill(_trace(SHEEN), _mix(INK, ground, 0.4))
    fill(_trace(WING), _mix(INK, ground, 0.2))
    fill(_trace(LOWER_BEAK), _mix(INK, PAPER, 0.1))
    fill(_trace(UPPER_BEAK), _mix(INK, PAPER, 0.19))
    fill(_trace(BRISTLES), INK)
    disc(EYE, 4.6, PAPER)
    disc((EYE[0] + 0.8, EYE[1]), 2.9, INK)
    disc((EYE[0] + 1.8, EYE[1] - 1), 0.9, PAPER)
    fill(_trace(BROW), INK)

    badge = [(BADGE[0] + x * BADGE_RADIUS, BADGE[1] + y * BADGE_RADIUS) for x, y in BADGES[shape]()]
    if dark:
        for corner in badge:
            disc(corner, 1.8, PAPER)
        closed = [(x * side / 100, y * side / 100) for x, y in (*badge, badge[0])]
        pen.line(closed, fill=PAPER, width=round(3.6 * side / 100))
    fill(badge, own)

    png = BytesIO()
    image.reduce(OVERSAMPLING).save(png, "PNG")
    return png.getvalue()
