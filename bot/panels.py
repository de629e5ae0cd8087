"""Which panels are out of date. A mark commits with its change, and stays until Discord has the new panel."""

import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from enum import IntEnum
from typing import Any

from sqlalchemy import Executable, bindparam, case, delete, func, select, tuple_, update
from sqlalchemy.dialects import postgresql, sqlite

from bot.db.database import Database
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.panels import PanelRow
from bot.guilds.scope import Panel, Post, Tx
from bot.timers import Shards

LOBBY, MATCH, OFFER = "lobby", "match", "offer"


class Follows(IntEnum):
    """What outdates a panel, besides a change to its own subject. Each level includes the one before."""

    NOTHING = 0
    # The lobby's options and locks, any match, the roster and the guild's settings.
    LOBBY = 1
    # Joining, leaving and AFK too.
    QUEUE = 2


_COLUMNS = [PanelRow.__table__.c[field.name] for field in fields(Panel) if field.name in PanelRow.__table__.c]
_OWN = PanelRow.guild_id == bindparam("guild")
_OUTDATE = update(PanelRow).where(_OWN).values(version=PanelRow.version + 1).returning(*_COLUMNS)
_OF_LOBBIES = _OUTDATE.where(
    PanelRow.follows >= bindparam("level"), PanelRow.lobby_id.in_(bindparam("lobbies", expanding=True))
)
# Until a named panel is drawn again, nothing is known of what it will show.
_IS_NAMED = tuple_(PanelRow.kind, PanelRow.subject_id).in_(bindparam("named", expanding=True))
_OF_GUILD = _OUTDATE.where(PanelRow.follows >= Follows.LOBBY.value).values(
    follows=case((_IS_NAMED, Follows.QUEUE.value), else_=PanelRow.follows)
)
_NAMED = _OUTDATE.where(PanelRow.kind == bindparam("of"), PanelRow.subject_id == bindparam("subject")).values(
    follows=Follows.QUEUE.value
)
_BY_ID = (
    select(*_COLUMNS).where(_OWN, PanelRow.id.in_(bindparam("ids", expanding=True))).order_by(PanelRow.id)
)
_THIS = PanelRow.id == bindparam("panel")
_UNCHANGED = PanelRow.version == bindparam("seen")
_DRAWN = update(PanelRow).where(_THIS, _UNCHANGED).values(drawn=bindparam("seen"), follows=bindparam("level"))
_POSTED = (
    update(PanelRow)
    .where(_THIS)
    .values(message_id=bindparam("message"), message_channel_id=bindparam("channel"), nonce=None, ping=None)
    .values(drawn=bindparam("seen"), follows=case((_UNCHANGED, bindparam("level")), else_=PanelRow.follows))
)


def _upsert(insert: sqlite.Insert | postgresql.Insert) -> Executable:
    new = insert.excluded
    changes = {"version": PanelRow.version + 1, "nonce": func.coalesce(PanelRow.nonce, new.nonce)}
    return insert.on_conflict_do_update(
        index_elements=["guild_id", "kind", "subject_id"],
        set_=changes | {key: new[key] for key in ("channel_id", "follows", "ping")},
    ).returning(*_COLUMNS)


_POST = {"sqlite": _upsert(sqlite.insert(PanelRow)), "postgresql": _upsert(postgresql.insert(PanelRow))}


def post(
    tx: Tx,
    kind: str,
    subject_id: int,
    *,
    lobby_id: int | None = None,
    channel_id: int | None = None,
    ping: Sequence[int] | None = None,
) -> None:
    """Put a panel at the bottom of a channel, in place of any older copy. `ping` narrows whom it notifies."""
    tx.panels[kind, subject_id] = Post(lobby_id, channel_id, ping)


def outdate(tx: Tx, kind: str, subject_id: int) -> None:
    """Have a panel drawn again, if it has been posted."""
    tx.panels.setdefault((kind, subject_id), None)


async def exists(tx: Tx, kind: str, subject_id: int) -> bool:
    return bool(await tx.first(tx.select(PanelRow, PanelRow.kind == kind, PanelRow.subject_id == subject_id)))


async def store_marks(tx: Tx, lobbies: Mapping[int, Follows], *, everywhere: bool) -> list[Panel]:
    """Mark the panels that were named, and those that follow what changed in these lobbies or everywhere."""
    marked: dict[tuple[str, int], Panel] = {}

    def note(rows: Sequence[Any], level: Follows = Follows.NOTHING) -> None:
        for row in rows:
            key = row.kind, row.subject_id
            marked[key] = Panel(**row._mapping, outdated_at=0 if key in tx.panels else level)

    if everywhere:
        note(await tx.rows(_OF_GUILD, guild=tx.guild_id, named=list(tx.panels)), Follows.LOBBY)
    else:
        for level in set(lobbies.values()):
            ids = [lobby_id for lobby_id, own in lobbies.items() if own is level]
            note(await tx.rows(_OF_LOBBIES, guild=tx.guild_id, level=level.value, lobbies=ids), level)
    for (kind, subject_id), wish in tx.panels.items():
        if wish:
            note(await _mark_for_posting(tx, kind, subject_id, wish))
        elif (kind, subject_id) not in marked or not everywhere:
            note(await tx.rows(_NAMED, guild=tx.guild_id, of=kind, subject=subject_id))
    return sorted(marked.values(), key=lambda panel: panel.id)


async def _mark_for_posting(tx: Tx, kind: str, subject_id: int, wish: Post) -> Sequence[Any]:
    return await tx.rows(
        _POST[tx.session.get_bind().dialect.name],
        guild_id=tx.guild_id,
        kind=kind,
        subject_id=subject_id,
        lobby_id=wish.lobby_id,
        channel_id=wish.channel_id or (await tx.one(LobbyRow, wish.lobby_id or 0)).channel_id,
        follows=Follows.QUEUE.value,
        version=1,
        drawn=0,
        nonce=_new_nonce(),
        ping=None if wish.ping is None else list(wish.ping),
    )


def _new_nonce() -> int:
    return secrets.randbits(62) + 1


async def read(tx: Tx, ids: Collection[int]) -> list[Panel]:
    return [Panel(*row) for row in await tx.rows(_BY_ID, guild=tx.guild_id, ids=list(ids))]


async def left_stale(database: Database, shards: Shards) -> list[tuple[int, Panel]]:
    """The marks that an earlier run never cleared, each with its guild's id."""
    query = select(PanelRow.guild_id, *_COLUMNS).where(
        shards.serve(PanelRow.guild_id), PanelRow.version > PanelRow.drawn
    )
    async with database.read() as session:
        rows = await session.execute(query)
    return [(guild_id, Panel(*columns)) for guild_id, *columns in rows]


# Nothing else depends on where a panel is or on what it shows, so these needn't lock a guild.


async def record_posted(database: Database, panel: Panel, message_id: int, follows: Follows) -> None:
    where = {"message": message_id, "channel": panel.channel_id}
    await database.write_alone(_POSTED, [_as_drawn(panel, follows) | where])


async def record_lost(database: Database, panel: Panel) -> None:
    """Have a new message take the place of one that can't be edited. It notifies nobody."""
    lost = update(PanelRow).where(_THIS, PanelRow.nonce.is_(None))
    again = lost.values(version=PanelRow.version + 1, nonce=_new_nonce(), ping=[])
    await database.write_alone(again, [{"panel": panel.id}])


async def record_drawn(database: Database, drawn: Iterable[tuple[Panel, Follows]]) -> None:
    await database.write_alone(_DRAWN, [_as_drawn(*each) for each in drawn])


async def record_removed(database: Database, panel: Panel) -> None:
    await database.write_alone(
        delete(PanelRow).where(_THIS, _UNCHANGED), [{"panel": panel.id, "seen": panel.version}]
    )


def _as_drawn(panel: Panel, follows: Follows) -> dict[str, int]:
    return {"panel": panel.id, "seen": panel.version, "level": follows.value}
