"""What a lobby with no host does about matches that nobody ends, and about a night that is over."""

from dataclasses import dataclass

from bot import timers
from bot.db.tables.matches import OPEN, MatchRow
from bot.guilds.scope import Guild, Tx
from bot.lobbies.lifecycle import begin_new_night
from bot.lobbies.lobby import Lobby
from bot.lobbies.store import load_lobby, open_lobby_rows, require_match
from bot.matches.kinds import Reporters, rules_of
from bot.matches.log import last_result_at
from bot.matches.state import Status, awaits_kick_off
from bot.matches.store import MatchRef
from bot.workflows.votes import count_votes

DESERTED_TIMER, ABANDONED_TIMER, NIGHT_TIMER = "match.deserted", "match.abandoned", "lobby.night"
# Time for players who left the queue before reporting to come back and do so.
DESERTED_MINUTES = 9
ABANDONED_HOURS = 3
NIGHT_ENDS_HOURS = 4


@dataclass(frozen=True)
class Dropped:
    match: MatchRef
    channel_id: int
    # Its players had left. Otherwise they were in the queue, and had done nothing for hours.
    deserted: bool


def review(tx: Tx, lobby: Lobby) -> bool:
    """Count the votes without those who have gone, and set the clocks. True if that ended a match."""
    if lobby.history:
        timers.schedule_unless_set(tx, NIGHT_TIMER, lobby.row.night_id, 3600 * NIGHT_ENDS_HOURS)
    ended = False
    for match in (m for m in lobby.matches if rules_of(m).reporters(lobby.options) is Reporters.PLAYERS):
        someone_left = not all(lobby.is_present(seat.player_id) for seat in match.seated)
        if someone_left and count_votes(lobby, match) is not None:
            ended = True
            continue
        timers.schedule_unless_set(tx, ABANDONED_TIMER, match.id, 3600 * ABANDONED_HOURS)
        if not _is_deserted(lobby, match):
            timers.cancel(tx, DESERTED_TIMER, match.id)
        else:
            early = (match.kick_off_at - tx.now).total_seconds() if match.kick_off_at else 0
            timers.schedule_unless_set(tx, DESERTED_TIMER, match.id, max(early, 60 * DESERTED_MINUTES))
    return ended


def _is_deserted(lobby: Lobby, match: MatchRow) -> bool:
    """Too few are left to make one team. A result that was taken back waits for whoever took it back."""
    few = 2 * sum(lobby.is_present(seat.player_id) for seat in match.seated) < lobby.game.players_needed
    return few and match.status is Status.READY and not match.reopened


async def drop_match(guild: Guild, match_id: int, *, deserted: bool) -> Dropped | None:
    """Act on either of a match's timers, if what it was set for still holds."""
    async with guild.write() as tx:
        lobby, match = await require_match(tx, match_id, *OPEN)
        if not lobby.options.auto_start:
            return None
        if deserted and (awaits_kick_off(match, tx.now) or not _is_deserted(lobby, match)):
            return None
        if not deserted and not _send_sleepers_afk(tx, lobby, match):
            return None
        lobby.cancel(match)
        return Dropped(MatchRef.of(match), lobby.channel_id, deserted)


def _send_sleepers_afk(tx: Tx, lobby: Lobby, match: MatchRow) -> bool:
    """False, with the timer set again, if any player has been seen lately."""
    players = [entry for entry in lobby.queue if match.is_seated(entry.player_id)]
    last_seen = max([match.kick_off_at or match.created_at, *(e.active_at for e in players if not e.afk)])
    if (seconds_left := 3600 * ABANDONED_HOURS - (tx.now - last_seen).total_seconds()) > 0:
        timers.schedule(tx, ABANDONED_TIMER, match.id, seconds_left)
        return False
    for entry in players:
        lobby.set_afk(entry, afk=True)
    return True


async def end_night(guild: Guild, night_id: int) -> None:
    """Begin a new night once there has been no result for some hours, and no match is being played."""
    async with guild.write() as tx:
        lobbies = [
            await load_lobby(tx, row.id) for row in await open_lobby_rows(tx) if row.night_id == night_id
        ]
        last = await last_result_at(tx, night_id)
        if last is None or not any(lobby.options.auto_start for lobby in lobbies):
            return
        seconds_left = 3600 * NIGHT_ENDS_HOURS - (tx.now - last).total_seconds()
        if seconds_left > 0 or any(lobby.matches for lobby in lobbies):
            timers.schedule(tx, NIGHT_TIMER, night_id, seconds_left if seconds_left > 0 else 3600)
        else:
            await begin_new_night(tx, night_id)
