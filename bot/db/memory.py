"""What a guild read or wrote lately, so that a click needn't ask the database for it again.

Every write moves the guild's stored version, so a write by any other process is noticed too.
"""

from collections import OrderedDict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, make_dataclass
from functools import cache
from itertools import starmap
from typing import Any

from sqlalchemy import ClauseElement, Column, Delete, Select, Table, bindparam, select
from sqlalchemy.sql.expression import UpdateBase
from sqlalchemy.sql.visitors import iterate

from bot.config.guild import GuildConfig
from bot.db.base import Base
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow, SeatRow

_GUILDS = 200
# A guild that has gathered more rows and answers than this starts afresh.
MOST_KEPT = 1000
_MATCHES, _SEATS = MatchRow.__table__, SeatRow.__table__

# Columns, each with the values that it may have.
Filter = tuple[tuple[str, Collection[Hashable]], ...]


@dataclass
class Memory:
    """Part of a guild's data, as it is at one version."""

    version: int
    config: GuildConfig
    # Copies of rows, by id.
    rows: dict[Table, dict[int, Any]] = field(default_factory=dict)
    # The filters that no other row of the table passes.
    complete: set[tuple[Table, Filter]] = field(default_factory=set)
    # By query and parameters. Unlike rows, these are dropped when any of their tables is written.
    answers: dict[tuple[ClauseElement, Hashable], Sequence[Any]] = field(default_factory=dict)
    # What was worked out from rows, until any is written.
    derived: dict[Hashable, Any] = field(default_factory=dict)
    # What was worked out from results, which outlasts changes to the queue and to open matches.
    from_results: dict[Hashable, Any] = field(default_factory=dict)
    # In a write: the tables that a statement has changed, whose objects may now be behind their rows.
    bypassed: set[Table] = field(default_factory=set)

    @property
    def size(self) -> int:
        return sum(map(len, (*self.rows.values(), self.complete, self.answers, self.from_results)))

    def branch(self, version: int) -> "Memory":
        """For a write, which reads must not see before it commits."""
        rows = {table: dict(own) for table, own in self.rows.items()}
        worked_out = self.answers.copy(), self.derived.copy(), self.from_results.copy()
        return Memory(version, self.config, rows, set(self.complete), *worked_out)

    def find(self, table: Table, where: Filter) -> list[Any] | None:
        """By id, or None if the database may have more."""
        own = self.rows.get(table, {})
        ids = dict(where).get("id")
        if (table, where) not in self.complete and (ids is None or not own.keys() >= set(ids)):
            return None
        found = list(own.values()) if ids is None else [own[i] for i in set(ids) if i in own]
        for column, values in where:
            found = [row for row in found if getattr(row, column) in values]
        return sorted(found, key=lambda row: row.id)

    def learn(self, table: Table, where: Filter, rows: Iterable[Sequence[Any]]) -> None:
        self._keep(table, rows)
        self.complete.add((table, where))

    def note_saved(self, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        matches = self.rows.get(_MATCHES, {})
        open_before = {i for i, match in matches.items() if not match.finished_at}
        copies = self._keep(table, rows)
        only_open = (table is _SEATS and all(seat.match_id in open_before for seat in copies)) or (
            table is _MATCHES and all(match.id in open_before and not match.finished_at for match in copies)
        )
        self._drop_answers(table, keep_results=only_open)

    def note_added(self, table: Table, row: Sequence[Any]) -> None:
        """Nothing refers to a new row yet."""
        self._keep(table, [row])
        for child, column in _references_to(table):
            if _class_of(child).remembered:
                self.complete.add((child, ((column, (row[0],)),)))

    def note_deleted(self, table: Table, row_id: int) -> None:
        self.rows.get(table, {}).pop(row_id, None)
        self._drop_answers(table)
        for child in _deleted_with(table):
            self.forget(child)

    def note_statement(self, statement: UpdateBase) -> None:
        """It may have changed any row."""
        if (table := Base.metadata.tables.get(statement.table.description)) is not None:
            for each in (table, *(_deleted_with(table) if isinstance(statement, Delete) else ())):
                self.forget(each)
                self.bypassed.add(each)

    def forget(self, table: Table) -> None:
        self.rows.pop(table, None)
        self.complete = {known for known in self.complete if known[0] is not table}
        self._drop_answers(table)

    def _keep(self, table: Table, rows: Iterable[Sequence[Any]]) -> list[Any]:
        copies = list(starmap(_copy_class(table), rows))
        self.rows.setdefault(table, {}).update((copy.id, copy) for copy in copies)
        return copies

    def _drop_answers(self, table: Table, *, keep_results: bool = False) -> None:
        self.derived = {}
        if table in (_MATCHES, _SEATS, LobbyRow.__table__) and not keep_results:
            self.from_results = {}
        self.answers = {key: rows for key, rows in self.answers.items() if table not in _tables_in(key[0])}


class Memories:
    def __init__(self) -> None:
        self._recent: OrderedDict[int, Memory] = OrderedDict()

    def latest(self, guild_id: int) -> Memory | None:
        return self._recent.get(guild_id)

    def at(self, guild_id: int, version: int, config: GuildConfig) -> Memory:
        known = self.latest(guild_id)
        # An imported guild has version 0 until its first write, whatever it holds.
        if not version or (known and known.version > version):
            return Memory(version, config)
        holds = known and known.version == version and known.size <= MOST_KEPT
        return self.keep(guild_id, known if known and holds else Memory(version, config))

    def keep(self, guild_id: int, memory: Memory) -> Memory:
        self._recent[guild_id] = memory
        self._recent.move_to_end(guild_id)
        if len(self._recent) > _GUILDS:
            self._recent.popitem(last=False)
        return memory


@cache
def query_for(table: Table, given: tuple[str, ...], null: tuple[str, ...]) -> Select[*tuple[Any, ...]]:
    """Its parameters are `guild`, and a list of values for each given column.

    It may return other guilds' rows: given the guild beside a key, SQLite may scan all of the guild's.
    """
    query = select(table).where(
        *(table.c[key].in_(bindparam(key, expanding=True)) for key in given),
        *(table.c[key].is_(None) for key in null),
    )
    by_key = any(table.c[key].primary_key or table.c[key].foreign_keys for key in given)
    return query if by_key else query.where(table.c.guild_id == bindparam("guild"))


@cache
def _class_of(table: Table) -> type[Base]:
    return next(mapper.class_ for mapper in Base.registry.mappers if mapper.local_table is table)


@cache
def _copy_class(table: Table) -> type:
    properties = {
        name: value for name, value in vars(_class_of(table)).items() if isinstance(value, property)
    }
    return make_dataclass(
        table.name, table.columns.keys(), namespace=properties, eq=False, slots=True, weakref_slot=True
    )


@cache
def _tables_in(query: ClauseElement) -> frozenset[Table]:
    parts = (part.table if isinstance(part, Column) else part for part in iterate(query))
    return frozenset(Base.metadata.tables[part.name] for part in parts if isinstance(part, Table))


@cache
def _references_to(table: Table) -> list[tuple[Table, str]]:
    keys = (key for child in Base.metadata.tables.values() for key in child.foreign_keys)
    return [(key.parent.table, key.parent.name) for key in keys if key.references(table)]


@cache
def _deleted_with(table: Table) -> frozenset[Table]:
    """The tables that a deletion from this one cascades to."""
    children = frozenset(child for child, _ in _references_to(table))
    return children.union(*map(_deleted_with, children - {table}))
