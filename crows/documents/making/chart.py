"""A chart as a PNG."""

import io
import math
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import matplotlib
from matplotlib import dates, font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from crows.documents.making.made import CannotMake, Made, Value
from crows.wording import count, shorten

_MOST_BARS, _MOST_SLICES, _MOST_SERIES, _MOST_TICKS = 100, 9, 20, 12
_COLOURS = ("#4477AA", "#EE7733", "#228833", "#CC3311", "#AA3377", "#66CCEE", "#CCBB44", "#8C613C", "#999999")
_FONTS = (
    *("DejaVu Sans", "Noto Sans CJK JP", "Noto Sans CJK SC", "Droid Sans Fallback"),
    *("Arial Unicode MS", "PingFang SC", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
)
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # or "$5 to $9" would be set as a formula
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E3E3E3",
    "date.converter": "concise",
}


@dataclass(frozen=True)
class _Data:
    x: Sequence[Value]
    series: dict[str, list[float]]
    """A gap is NaN."""

    def labels(self, width: int) -> list[str]:
        return [_wrap("" if value is None else str(value), width) for value in self.x]


def make_chart(
    kind: str,
    x: Sequence[Value],
    series: Mapping[str, Sequence[Value]],
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    stacked: bool = False,
) -> Made:
    if kind not in ("bar", "barh", "line", "pie", "scatter"):
        raise CannotMake(f"A chart's kind is bar, line, pie or scatter, not {shorten(kind, 30)!r}.")
    if not x or not 0 < len(series) <= _MOST_SERIES:
        raise CannotMake(f"A chart needs at least one point, and 1 to {_MOST_SERIES} series.")
    data = _Data(x, {name: _numbers(name, values, len(x)) for name, values in series.items()})
    installed, out = set(font_manager.get_font_names()), io.BytesIO()
    fonts: dict[Any, Any] = {"font.family": [font for font in _FONTS if font in installed]}
    with matplotlib.rc_context(_STYLE | fonts), warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        figure = Figure((9, 5.4), 130, layout="constrained")  # with no pyplot, no window system is looked for
        axes = figure.add_subplot()
        if kind == "pie":
            _draw_pie(figure, axes, data)
        else:
            sideways = kind == "barh" or (kind == "bar" and _is_crowded(data))
            bars = kind.startswith("bar")
            drawn = _draw_bars(figure, axes, data, sideways, stacked) if bars else _draw_points(axes, data, kind)
            labels, values = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
            labels.set_label_text(_wrap(x_label, 60))
            values.set_label_text(_wrap(y_label or (next(iter(series)) if len(series) == 1 else ""), 50))
            values.set_major_formatter(ticker.StrMethodFormatter("{x:,.12g}"))
            values.grid(True)
            if len(series) > 1:
                names = [_wrap(name, 24) for name in series]
                figure.legend(drawn, names, loc="outside lower center", ncols=min(len(names), 4), frameon=False)
        if title:
            figure.suptitle(_wrap(title, 70), fontsize=14, fontweight="bold")
        figure.savefig(out, format="png")
    about = f"{kind} chart, {count(len(x), 'point')}" + f" in {len(series)} series" * (len(series) > 1)
    if any("missing from font" in str(warning.message) for warning in warned):
        about += "; no installed font has some of its characters, which show as boxes"
    return Made(out.getvalue(), about)


def _wrap(text: str, width: int) -> str:
    return textwrap.fill(shorten(text, 2 * width - 8), width)


def _numbers(name: str, values: Sequence[Any], length: int) -> list[float]:
    which = f"The series {name!r}" if name else "y"
    if len(values) != length:
        raise CannotMake(f"{which} has {count(len(values), 'value')}, but x has {length:,}.")
    try:
        numbers = [math.nan if value in (None, "") else float(value) for value in values]
    except (TypeError, ValueError, OverflowError) as error:
        raise CannotMake(f"{which} must hold numbers, or None for a gap ({shorten(str(error))}).") from None
    return [number if math.isfinite(number) else math.nan for number in numbers]


def _figures(numbers: Sequence[float]) -> list[str]:
    """Write the numbers with equally many decimals, so that 12.5 beside 8.75 reads as money does."""
    known = [number for number in numbers if not math.isnan(number)]
    places = next((places for places in (0, 1) if all(math.isclose(round(n, places), n) for n in known)), 2)
    form = ".3g" if any(0 < abs(number) < 0.01 for number in known) and max(map(abs, known)) < 1000 else f",.{places}f"
    return ["" if math.isnan(number) else format(number, form) for number in numbers]


def _is_crowded(data: _Data) -> bool:
    """Whether names are too long to stand under their bars. Dates and numbers stay there, and are thinned out."""
    labels = data.labels(60)
    return not all(label[:1].isdigit() and len(label) <= 10 for label in labels) and (
        max(map(len, labels)) * len(labels) > 80
    )


def _name_ticks(axes: Axes, data: _Data) -> None:
    labels = data.labels(24)
    fits = max(map(len, labels)) * len(labels) <= 80
    step = 1 if fits else math.ceil(len(labels) / (2 * _MOST_TICKS))
    slant: dict[str, Any] = {} if fits else {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(0, len(labels), step), labels[::step], **slant)


def _draw_bars(figure: Figure, axes: Axes, data: _Data, sideways: bool, stacked: bool) -> list[Any]:
    length, abreast = len(data.x), 1 if stacked else len(data.series)
    if length > _MOST_BARS:
        raise CannotMake(f"{length:,} bars cannot be read. Show up to {_MOST_BARS}, or draw a line.")
    thickness, tops, drawn = 0.78 / abreast, dict[tuple[int, bool], float](), []
    for number, values in enumerate(data.series.values()):
        places = [at + (number % abreast - (abreast - 1) / 2) * thickness for at in range(length)]
        bases = [tops.get((at, value < 0), 0) for at, value in enumerate(values)]
        if stacked:
            tops |= {(at, value < 0): bases[at] + value for at, value in enumerate(values) if not math.isnan(value)}
        colour, hatch = _COLOURS[number % len(_COLOURS)], "//" if number >= len(_COLOURS) else None
        bars = (axes.barh if sideways else axes.bar)(places, values, thickness, bases, color=colour, hatch=hatch)
        if not stacked and length * abreast <= (40 if sideways else 14):
            axes.bar_label(bars, _figures(values), padding=3, fontsize=9)
        drawn.append(bars)
    if sideways:
        figure.set_figheight(min(max(3.5, 1.5 + length * max(0.42 if length <= 30 else 0.2, 0.18 * abreast)), 15))
        labels = data.labels(36) if length <= 30 else [shorten(label, 40) for label in data.labels(60)]
        axes.set_yticks(range(length), labels, fontsize=11 if length <= 30 else 8)
        axes.set_ylim(length - 0.4, -0.6)
        axes.margins(x=0.12)
        axes.locator_params("x", nbins=6)
    else:
        _name_ticks(axes, data)
        axes.margins(y=0.08)
    return drawn


def _scale(x: Sequence[Any]) -> list[Any] | None:
    """The points' places, if they are all dates or all numbers."""
    with suppress(TypeError, ValueError):
        return [float(value) for value in x]
    with suppress(TypeError, ValueError):
        return [value if isinstance(value, date) else datetime.fromisoformat(value) for value in x]
    return None


def _draw_points(axes: Axes, data: _Data, kind: str) -> list[Any]:
    scale, drawn = _scale(data.x), []
    places = scale or list(range(len(data.x)))
    order = sorted(range(len(places)), key=lambda at: str(places[at]) if isinstance(places[at], date) else places[at])
    for number, values in enumerate(data.series.values()):
        lap, colour = divmod(number, len(_COLOURS))
        drawn += axes.plot(
            [places[at] for at in order],
            [values[at] for at in order],
            color=_COLOURS[colour],
            linestyle=("-", "--", ":")[lap] if kind == "line" else "",
            marker="os^"[lap] if kind == "scatter" or len(places) <= 40 else "",
            markersize=5 if len(places) <= 500 else 2,
            alpha=1 if kind == "line" else 0.75,
        )
    if scale is None:
        _name_ticks(axes, data)
    elif isinstance(scale[0], date):
        axes.xaxis.set_major_locator(locator := dates.AutoDateLocator(minticks=3))  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    else:
        axes.locator_params("x", integer=not any(place % 1 for place in scale))
        # Years take no comma.
        axes.xaxis.set_major_formatter("{x:,.12g}" if max(map(abs, scale)) >= 10_000 else "{x:.12g}")
    return drawn


def _draw_pie(figure: Figure, axes: Axes, data: _Data) -> None:
    values, *more = data.series.values()
    slices = [(label, value) for label, value in zip(data.labels(32), values, strict=True) if value > 0]
    if more or not slices or any(value < 0 for value in values):
        raise CannotMake("A pie takes one series, with no negative value and not all zero. Draw bars instead.")
    if len(slices) > _MOST_SLICES:
        slices.sort(key=lambda one: -one[1])
        rest = slices[_MOST_SLICES - 1 :]
        slices[_MOST_SLICES - 1 :] = [(f"{len(rest)} others", sum(value for _, value in rest))]
    total = sum(value for _, value in slices)
    axes.pie(
        [value for _, value in slices],
        colors=_COLOURS,
        autopct=lambda share: f"{share:.0f}%" if share >= 3 else "",
        pctdistance=1.13,
        startangle=90,
        counterclock=False,
        wedgeprops={"edgecolor": "white"},
    )
    figures = _figures([value for _, value in slices])
    names = [f"{label}: {shown} ({value / total:.1%})" for (label, value), shown in zip(slices, figures, strict=True)]
    figure.legend(axes.patches, names, loc="outside right center", frameon=False)
