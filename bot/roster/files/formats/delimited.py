"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from bot.roster.files.table import Line, Table

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(\r\n|\r|\n)', re.IGNORECASE)
# How far to look for a closing quote.
_MAX_LINES_IN_A_ROW = 1000
# Text that a spreadsheet would run, after any apostrophes of its own.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?")


def write(rows: Iterable[Sequence[str]]) -> str:
    """CSV in which text that starts like a formula stays text, behind an apostrophe that reading removes."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def tables(text: str) -> list[Table]:
    declared = _DECLARED.match(text)
    physical = io.StringIO(text[declared.end() if declared else 0 :], newline="").readlines()
    first = declared[1] if declared and declared[1] not in '"\r ' else ""
    separators = dict.fromkeys([*first, *(s for s in _SEPARATORS if s in text)]) or {",": None}
    return [Table(partial(_lines, physical, separator), can_shift=True) for separator in separators]


def _lines(physical: list[str], separator: str) -> Iterator[Line]:
    position = number = 0
    blank = f"{separator} \t\r\n"
    while position < len(physical):
        number += 1
        if not physical[position].replace('""', "").strip(blank):
            position += 1
            continue
        cells, used, fault = _record(physical, position, separator)
        position += used
        if any(cell.strip() for cell in cells):
            yield Line(number, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells], fault)


def _record(physical: list[str], start: int, separator: str) -> tuple[list[str], int, str | None]:
    """The cells of the row that starts here, how many lines it takes, and what is wrong with it."""
    line = physical[start]
    if '"' not in line:
        return line.rstrip("\r\n").split(separator), 1, None
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader = read(physical[start : start + _MAX_LINES_IN_A_ROW], strict=True)
    with suppress(csv.Error):
        return next(reader), reader.line_num, None
    # Read leniently, an open quote would swallow the players below it. So this line stands alone.
    try:
        cells = next(read([line]))
    except csv.Error:
        return [line[:40]], 1, "a cell in this row is far too long"
    return cells, 1, "a quote is opened here and never closed" if line.count('"') % 2 else None
