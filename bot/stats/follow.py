"""Keeping final standings, the live leaderboard and rank roles in step with the log."""

from bot.db.changes import RecordingSession
from bot.db.tables.guilds import GuildRow
from bot.db.tables.matches import MatchRow
from bot.db.tables.ratings import CheckpointRow
from bot.db.tables.roster import PlayerRow
from bot.guilds.scope import Tx
from bot.matches.state import result_changed
from bot.stats import live_board, rank_roles, seasons

_RANKED_ON = ("name", "status", "discord_id", "claim_pending", "profiles", "base_wins")


async def follow_standing(tx: Tx, changes: RecordingSession) -> None:
    config = await tx.config()
    if not (config.seasons or config.live_board or config.rank_roles):
        return
    results = [change.row for change in changes.changes_to(MatchRow) if result_changed(change)]
    for match in results:
        seasons.outdate_standings(tx, config, match)
    before = next((change.was("config") for change in changes.changes_to(GuildRow)), config)
    if not (
        results
        or before != config
        or changes.changed_in_bulk(PlayerRow)
        or any(change.touches("stale") for change in changes.changes_to(CheckpointRow))
        or any(change.touches(*_RANKED_ON) for change in changes.changes_to(PlayerRow))
    ):
        return
    if config.rank_roles:
        await rank_roles.review_soon(tx)
    if config.live_board and config.live_board == before.live_board:
        # Ratings that are hidden go at once.
        hidden = config.hide_ratings and not before.hide_ratings and config.live_board.order == "rating"
        await (live_board.outdate_now if hidden else live_board.outdate_soon)(tx)
