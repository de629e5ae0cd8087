"""What a transaction has changed. The session records it, so that no use case has to remember to."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sqlalchemy import event, inspect
from sqlalchemy.orm import ORMExecuteState, PassiveFlag, Session, make_transient_to_detached
from sqlalchemy.orm.attributes import get_history
from sqlalchemy.orm.util import identity_key
from sqlalchemy.sql.expression import UpdateBase

from bot.config.guild import GuildConfig
from bot.db.base import Base
from bot.db.memory import MOST_KEPT, Memory

Row = TypeVar("Row", bound=Base)
_NO_CONFIG = GuildConfig()


@dataclass
class RowChange(Generic[Row]):
    row: Row
    added: bool = False
    deleted: bool = False
    # What each changed column held when the transaction began.
    before: dict[str, Any] = field(default_factory=dict)

    def was(self, column: str) -> Any:
        return None if self.added else self.before.get(column, getattr(self.row, column))

    def touches(self, *columns: str) -> bool:
        return self.added or self.deleted or any(column in self.before for column in columns)


class RecordingSession(Session):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # A write's own branch of its guild's memory.
        self.memory = Memory(0, _NO_CONFIG)
        self.changed_rows: dict[Base, RowChange[Any]] = {}
        # The tables that a statement changed, whose rows the session never sees. Each has the parameters
        # of the rows that were updated as a list.
        self.bulk_changes: dict[str, list[Any]] = {}

    def track(self, table: type[Row], copy: Any, **related: Base) -> Row:
        """The object for a remembered row, as if a query had loaded it."""
        if (tracked := self.identity_map.get(identity_key(table, copy.id))) is None:
            tracked = table()
            vars(tracked).update({key: getattr(copy, key) for key in _columns(table)}, **related)
            make_transient_to_detached(tracked)
            self.add(tracked)
        return tracked

    def changes_to(self, table: type[Row]) -> list[RowChange[Row]]:
        return [change for row, change in self.changed_rows.items() if isinstance(row, table)]

    def touched(self, *tables: type[Base]) -> bool:
        return any(self.changed_in_bulk(table) or self.changes_to(table) for table in tables)

    def changed_in_bulk(self, table: type[Base]) -> bool:
        return table.__tablename__ in self.bulk_changes

    def updated_in_bulk(self, table: type[Base]) -> list[Any]:
        return self.bulk_changes.get(table.__tablename__, [])


@event.listens_for(RecordingSession, "before_flush")
def _record_rows(session: RecordingSession, *_: object) -> None:
    changes = session.changed_rows
    for row in session.new:
        changes[row] = RowChange(row, added=True)
    for row in session.deleted:
        changes.setdefault(row, RowChange(row)).deleted = True
    for row in session.dirty:
        state = inspect(row)
        for column in set(state.mapper.attrs.keys()) - state.unmodified:
            if (history := get_history(row, column, PassiveFlag.PASSIVE_NO_INITIALIZE)).added:
                old = history.deleted[0] if history.deleted else None
                changes.setdefault(row, RowChange(row)).before.setdefault(column, old)


@event.listens_for(RecordingSession, "after_flush")
def _update_memory(session: RecordingSession, *_: object) -> None:
    memory, saved = session.memory, defaultdict(list)
    for row in session.new:
        if row.remembered:
            memory.note_added(row.__table__, _values(row))
    for row in (*session.new, *session.dirty):
        saved[type(row)].append(row)
    for kind, rows in saved.items():
        table = kind.__table__
        if not kind.remembered or table in memory.bypassed or len(rows) > MOST_KEPT:
            memory.forget(table)
        else:
            memory.note_saved(table, map(_values, rows))
    for row in session.deleted:
        memory.note_deleted(row.__table__, row.id)


def _values(row: Base) -> list[Any]:
    return [*map(vars(row).get, _columns(type(row)))]


def _columns(table: type[Base]) -> list[str]:
    return table.__table__.columns.keys()


@event.listens_for(RecordingSession, "do_orm_execute")
def _record_statement(execution: ORMExecuteState) -> None:
    session, statement = execution.session, execution.statement
    if isinstance(session, RecordingSession) and isinstance(statement, UpdateBase):
        # Or the rows that its autoflush saves would be remembered after it.
        session.flush()
        session.memory.note_statement(statement)
        updated = session.bulk_changes.setdefault(statement.table.description, [])
        if execution.is_update and isinstance(rows := execution.parameters, list):
            updated.extend(rows)
