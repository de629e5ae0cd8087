"""Turning a roster file, or a sheet's cells, into parsed rows and named problems."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balancer.game import Game
from balancer.text import squash
from bot.errors import SHOWABLE, UserError
from bot.roster.files.columns import NAME, Column, Values, columns_for


@dataclass(frozen=True)
class Issue:
    row: int
    column: str
    cause: str

    def __str__(self) -> str:
        return f"Row {self.row}, {self.column}: {self.cause}"


@dataclass(frozen=True)
class Row:
    # As a spreadsheet numbers it, from 1.
    number: int
    values: Values


@dataclass(frozen=True)
class Reading:
    rows: tuple[Row, ...]
    issues: tuple[Issue, ...]


def match_headers(headers: Sequence[str], game: Game) -> Mapping[int, Column]:
    """The known columns, by their position."""
    known = {squash(name): column for column in columns_for(game) for name in (column.key, column.label)}
    return {index: known[squash(header)] for index, header in enumerate(headers) if squash(header) in known}


def read_file(data: bytes, game: Game) -> Reading:
    try:
        headers, *lines = list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))) or [[]]
    except (UnicodeDecodeError, csv.Error) as error:
        raise UserError(f"That file isn't a UTF-8 CSV: {error}.") from error
    columns = match_headers(headers, game)
    if NAME not in (column.key for column in columns.values()):
        raise UserError(f"The file has no {game.handle} column. /roster template shows the columns.")
    rows, issues = [], []
    for number, cells in enumerate(lines, 2):
        values, bad = {}, []
        for index, column in columns.items():
            try:
                values[column.key] = column.read(cells[index] if index < len(cells) else "")
            except SHOWABLE as error:
                bad.append(Issue(number, headers[index], str(error)))
        issues += bad
        if not bad and values[NAME]:
            rows.append(Row(number, values))
    return Reading(tuple(rows), tuple(issues))
