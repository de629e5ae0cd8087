"""What a sync stores: before its write to the sheet, and after."""

from collections.abc import Sequence
from contextlib import suppress

from bot.db.tables.roster import PlayerRow
from bot.db.tables.sheets import SheetRecordRow
from bot.errors import SHOWABLE
from bot.guilds.scope import Tx
from bot.roster.files.columns import NAME
from bot.roster.files.importing import write_player
from bot.roster.membership import remove_players
from bot.roster.player import name_key
from bot.sheets import state
from bot.sheets.batch import Batch
from bot.sheets.merge import Comparison
from bot.sheets.readback import Check
from bot.sheets.resolve import Outcome, kept_for_other_games

# Unconfirmed writes to remember for one row. An older one can't still be on its way.
_MAX_PENDING = 4


async def save_players(tx: Tx, family: str, outcomes: Sequence[Outcome]) -> list[int | None]:
    """Returns each outcome's player id, where the player stays."""
    moves = [(outcome.pair.player, outcome.player) for outcome in outcomes]
    if all(before is after for before, after in moves):
        return [after.id if after else None for _, after in moves]
    stored = {row.id: row for row in await tx.all(tx.select(PlayerRow))}
    leaving = []
    for before, after in moves:
        if before and after and before.name != after.name:
            # Frees the name first, as another player may be taking it.
            stored[before.id].name_key = None
        elif before and not after:
            if rest := kept_for_other_games(before, family):
                write_player(stored[before.id], rest)
            else:
                leaving.append(stored[before.id])
    await tx.session.flush()
    await remove_players(tx, leaving)
    rows = [(stored.get(after.id) or tx.add(PlayerRow())) if after else None for _, after in moves]
    for row, (before, after) in zip(rows, moves, strict=True):
        if row and after and after is not before:
            write_player(row, after)
    await tx.session.flush()
    return [row.id if row else None for row in rows]


async def save_records(
    tx: Tx,
    comparison: Comparison,
    outcomes: Sequence[Outcome],
    player_ids: Sequence[int | None],
    batch: Batch,
    stamp: str,
) -> bool:
    """Record the sheet as it was read, and the write to come. Returns whether any write is unconfirmed."""
    records = {record.token: record for record in await state.record_rows(tx)}
    in_sheet = {pair.record.token for pair in comparison.pairs if pair.record}
    for token in records.keys() - in_sheet:
        state.remember(records[token], None)
    for outcome, player_id, token in zip(outcomes, player_ids, batch.tokens, strict=True):
        if not player_id and token not in records:
            continue
        record = records.get(token) or tx.add(SheetRecordRow(token=token, pending={}))
        records[token] = record
        if (cells := outcome.pair.row.values if outcome.pair.row else None) != record.cells:
            state.remember(record, cells)
        if player_id:
            record.player_id = player_id
        elif outcome.pair.base == {}:
            # An erased player's cells aren't stored again.
            record.cells = {}
        if outcome.values and not outcome.pair.row:
            record.name_digest = state.digest(name_key(outcome.values[NAME]))
        if token in batch.sent:
            record.pending = dict([*record.pending.items(), (stamp, batch.sent[token])][-_MAX_PENDING:])
    await state.drop_spent(tx, records.values())
    return any(record.pending for record in records.values())


async def confirm(tx: Tx, comparison: Comparison, batch: Batch, check: Check, stamp: str) -> None:
    """Record what the write did. What went astray counts as synced, so that the next sync puts it right."""
    records = {record.token: record for record in await state.record_rows(tx)}
    owners = {row: records[token] for row, token in batch.owners.items() if token in records}
    positions = comparison.table.positions
    for row, record in owners.items():
        if stamp not in record.pending:
            continue
        cells, name_missed = record.pending[stamp], (row, positions[NAME]) in check.missed
        if cells is not None and not (name_missed and record.cells is None):
            state.remember(
                record, {k: v for k, v in cells.items() if (row, positions[k]) not in check.missed}
            )
        elif row not in check.stayed and not name_missed:
            state.remember(record, None)
    keys = {position: key for key, position in positions.items()}
    for (row, position), text in check.overwritten.items():
        if row in owners and position in keys and owners[row].cells and (text or keys[position] != NAME):
            with suppress(*SHOWABLE):
                state.remember(owners[row], {keys[position]: comparison.fields.parse(keys[position], text)})
    for row in check.lost.intersection(owners):
        state.remember(owners[row], None)
    for record in records.values():
        record.pending = {}
    await state.drop_spent(tx, records.values())
    (await state.require_link(tx)).synced_at = tx.now
