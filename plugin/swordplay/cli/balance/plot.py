"""Frame data as timelines and win rates as a heat map, in one picture."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from PIL import Image, ImageDraw, ImageFont

from swordplay.cli.balance.duels import WinRates
from swordplay.cli.balance.frame_data import FrameData
from swordplay.core import files
from swordplay.core.errors import SwordplayError

MOST_ROWS = 300
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".pdf": "PDF", ".webp": "WEBP"}
_WIDTH, _MARGIN, _LABELS, _ROW, _TIMELINE, _RATE = 1200, 24, 210, 20, 560, 170  # pixels
_INK, _FAINT, _RATE_COLOR = "#22272e", "#dde1e6", "#7a5fb0"
_PHASES = {"wind-up": "#e8b04a", "release": "#cc4b3c", "recovery": "#6f9fc8"}
_LOSES, _WINS = (232, 132, 80), (84, 148, 214)


def picture_format(file: str) -> str:
    if (found := _FORMATS.get(Path(file).suffix.lower())) is None:
        raise SwordplayError(f"{file}: a plot's name must end in one of {', '.join(_FORMATS)}")
    return found


def save_plot(file: str, title: str, rows: Sequence[FrameData], rates: WinRates) -> None:
    lines = len(rows) + 3 + (len(rates) + 3 if rates else 0)
    image = Image.new("RGB", (_WIDTH, 2 * _MARGIN + lines * _ROW), "white")
    sheet = _Sheet(image)
    _draw_frame_data(sheet, title, rows)
    if rates:
        _draw_win_rates(sheet, rates, len(rows) + 4)
    with files.replacing(file) as stream:
        image.save(stream, picture_format(file))


class _Sheet:
    """Draws in lines of text, at `x` pixels from the left margin."""

    def __init__(self, image: Image.Image) -> None:
        self._draw = ImageDraw.Draw(image)
        self._font = ImageFont.load_default(13)

    def text(self, line: int, x: float, text: str, width: float = _WIDTH, *, centred: bool = False) -> None:
        text = " ".join(text.split())[:200]
        while self._draw.textlength(text, self._font) > width:
            text = text[:-1]
        place = _MARGIN + x, _MARGIN + (line + 0.5) * _ROW
        self._draw.text(place, text, _INK, self._font, anchor="mm" if centred else "lm")

    def bar(self, line: int, left: float, right: float, color: str | tuple[int, ...], gap: int = 3) -> None:
        top = _MARGIN + line * _ROW
        if right > left:
            self._draw.rectangle((_MARGIN + left, top + gap, _MARGIN + right, top + _ROW - gap), color)


def _draw_frame_data(sheet: _Sheet, title: str, rows: Sequence[FrameData]) -> None:
    longest = max(0.1, *(row.full.ready for row in rows))
    best_rate = max(1e-9, *(row.damage_rate for row in rows))
    scale, rates_at = _TIMELINE / longest, _LABELS + _TIMELINE + 30
    sheet.text(0, 0, title)
    for index, (phase, color) in enumerate(_PHASES.items()):
        sheet.bar(1, _LABELS + 100 * index, _LABELS + 100 * index + 14, color)
        sheet.text(1, _LABELS + 100 * index + 20, phase)
    for x, heading in ((0, "damage a second"), (_RATE + 50, "reach"), (_RATE + 120, "to kill")):
        sheet.text(1, rates_at + x, heading)
    decade = 10 ** math.floor(math.log10(longest))
    step = decade / 4 if longest < 3 * decade else decade
    for tick in range(int(longest / step) + 1):
        x = _LABELS + tick * step * scale
        sheet.text(len(rows) + 2, x, f"{tick * step:g} s", centred=True)
        for line in range(2, len(rows) + 2):
            sheet.bar(line, x, x + 0.5, _FAINT, gap=0)
    for line, row in enumerate(rows, 2):
        sheet.text(line, 0, row.weapon, _LABELS - 80)
        sheet.text(line, _LABELS - 70, row.type)
        ends = [0.0, row.full.wind_up, row.full.ready - row.recovery, row.full.ready]
        for start, stop, color in zip(ends, ends[1:], _PHASES.values(), strict=False):
            sheet.bar(line, _LABELS + start * scale, _LABELS + stop * scale, color)
        end = rates_at + _RATE * row.damage_rate / best_rate
        sheet.bar(line, rates_at, end, _RATE_COLOR)
        sheet.text(line, end + 6, f"{row.damage_rate:.1f}")
        sheet.text(line, rates_at + _RATE + 50, f"{row.reach:.2f} m")
        if math.isfinite(row.time_to_kill):
            sheet.text(line, rates_at + _RATE + 120, f"{row.time_to_kill:.1f} s")


def _draw_win_rates(sheet: _Sheet, rates: WinRates, top: int) -> None:
    cell = min(110, (_WIDTH - 2 * _MARGIN - _LABELS) / (len(rates) + 1))
    sheet.text(top, 0, "How often the row beats the column")
    for column, name in enumerate([*rates, "all"]):
        sheet.text(top + 1, _LABELS + (column + 0.5) * cell, name, cell - 4, centred=True)
    for line, (weapon, against) in enumerate(rates.items(), top + 2):
        sheet.text(line, 0, weapon, _LABELS - 10)
        for column, rate in enumerate([*map(against.get, rates), fmean(against.values())]):
            if rate is not None:
                left = _LABELS + column * cell
                sheet.bar(line, left, left + cell - 2, _heat(rate), gap=1)
                sheet.text(line, left + cell / 2, f"{rate:.0%}", cell, centred=True)


def _heat(rate: float) -> tuple[int, ...]:
    depth = abs(2 * rate - 1)
    return tuple(round(245 + depth * (full - 245)) for full in (_WINS if rate > 0.5 else _LOSES))
