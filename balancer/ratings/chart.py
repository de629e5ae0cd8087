"""A line chart of one player's rating. Like the tornado chart, it has its own background and no names."""

import io
import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from balancer.chart import BACKGROUND, BLUE, MARGIN, ORANGE, QUIET, TEXT, TRACK, WIDTH, write
from balancer.game import Game
from balancer.text import counted

_HEIGHT = 440
_LEFT, _RIGHT, _TOP, _BOTTOM = 128, WIDTH - MARGIN - 10, 92, _HEIGHT - 70
# Pillow doesn't smooth lines, so they are drawn this much larger and scaled down.
_SMOOTHING = 3
_DASH = 14


def rating_chart(game: Game, trail: Sequence[float], declared: float | None, matches: int) -> bytes:
    """A PNG of `trail`, which has at least two ratings and ends after match number `matches`."""
    values = [*trail, *([] if declared is None else [declared])]
    ticks = _ticks(min(values), max(values), max(game.typical_spread / 3, 4 * 10**-game.decimals))

    def height(value: float) -> int:
        return round(_BOTTOM - (value - ticks[0]) / (ticks[-1] - ticks[0]) * (_BOTTOM - _TOP))

    points = [
        (_LEFT + (_RIGHT - _LEFT) * n / (len(trail) - 1), height(value)) for n, value in enumerate(trail)
    ]
    image = _lines(points, [height(tick) for tick in ticks], None if declared is None else height(declared))
    draw = ImageDraw.Draw(image)
    for tick in ticks:
        write(draw, (_LEFT - 16, height(tick)), game.number(tick), 28, "rm", QUIET, room=_LEFT - MARGIN)
    write(draw, (MARGIN, 44), f"Rating {game.number(trail[-1])}", 38, "lm", BLUE, room=WIDTH // 2 - MARGIN)
    if declared is not None:
        label = f"- - Declared {game.number(declared)}"
        write(draw, (WIDTH - MARGIN, 44), label, 30, "rm", ORANGE, room=WIDTH // 2 - MARGIN)
    first = matches - len(trail) + 1
    write(draw, (_LEFT, _HEIGHT - 34), f"Match {first:,}" if first else "Start", 28, "lm", QUIET)
    write(draw, (_RIGHT, _HEIGHT - 34), f"After {counted(matches, 'match', 'matches')}", 28, "rm", QUIET)
    png = io.BytesIO()
    image.save(png, "PNG")
    return png.getvalue()


def alt_text(game: Game, trail: Sequence[float]) -> str:
    start, end, low, high = map(game.number, (trail[0], trail[-1], min(trail), max(trail)))
    return (
        f"Line chart of a rating over {counted(len(trail) - 1, 'match', 'matches')}: "
        f"from {start} to {end}, with a low of {low} and a high of {high}."
    )


def _lines(points: Sequence[tuple[float, float]], grid: Sequence[int], declared: int | None) -> Image.Image:
    image = Image.new("RGB", (WIDTH * _SMOOTHING, _HEIGHT * _SMOOTHING), BACKGROUND)
    draw = ImageDraw.Draw(image)

    def line(path: Sequence[tuple[float, float]], colour: str, width: int) -> None:
        draw.line([(x * _SMOOTHING, y * _SMOOTHING) for x, y in path], colour, width * _SMOOTHING, "curve")

    for y in grid:
        line([(_LEFT, y), (_RIGHT, y)], TRACK, 2)
    if declared is not None:
        for x in range(_LEFT, _RIGHT, 2 * _DASH):
            line([(x, declared), (x + _DASH, declared)], ORANGE, 3)
    line(points, BLUE, 5)
    draw.circle([part * _SMOOTHING for part in points[-1]], 9 * _SMOOTHING, TEXT)
    return image.reduce(_SMOOTHING)


def _ticks(low: float, high: float, least_range: float) -> list[float]:
    """A few round values that enclose the range. A least range keeps a wobble from looking like a trend."""
    padding = max(least_range - (high - low), 0) / 2
    low, high = low - padding, high + padding
    magnitude = 10.0 ** math.floor(math.log10((high - low) / 4))
    step = next(size * magnitude for size in (1, 2, 5, 10) if (high - low) / (size * magnitude) <= 4.5)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
