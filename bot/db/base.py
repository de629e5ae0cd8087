"""What all tables share."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.ext.asyncio import AsyncAttrs
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from bot.config.stored import Stored

# 64 bits on both. Only a column that SQLite calls INTEGER can number its rows.
INT64 = BigInteger().with_variant(Integer, "sqlite")


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite drops the time zone, so both databases store naive UTC and this puts the zone back."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class TypedJson(TypeDecorator[Stored]):
    """JSON that is read and written as a model."""

    impl = JSON
    cache_ok = True

    def __init__(self, model: type[Stored]) -> None:
        super().__init__()
        self.model = model

    def process_bind_param(self, value: Stored | None, dialect: Dialect) -> Any:
        return value and value.dump()

    def process_result_value(self, value: Any, dialect: Dialect) -> Stored | None:
        return None if value is None else self.model.model_validate(value)


class EnumText(TypeDecorator[StrEnum]):
    """Text that is read as a member of an enum."""

    impl = Text
    cache_ok = True

    def __init__(self, members: type[StrEnum]) -> None:
        super().__init__()
        self.members = members

    def process_result_value(self, value: str | None, dialect: Dialect) -> StrEnum | None:
        return None if value is None else self.members(value)


class Base(AsyncAttrs, DeclarativeBase):
    """JSON columns don't notice changes in place: assign a new value."""

    __table__: ClassVar[Table]

    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map = {
        int: INT64,
        str: Text,
        datetime: UtcDateTime,
        dict[str, Any]: JSON,
        list[Any]: JSON,
    }


def reference(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


def table_args(*constraints: Any) -> tuple[Any, ...]:
    # SQLite otherwise reuses deleted ids, and an old button could then hit a new row.
    return (*constraints, {"sqlite_autoincrement": True})


class GuildOwned(Base):
    """A row that belongs to one guild, and goes when that guild's data does."""

    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-2)
    guild_id: Mapped[int] = mapped_column(reference("guilds"), index=True, sort_order=-1)
