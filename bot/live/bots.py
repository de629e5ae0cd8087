"""Game bots: seats that count against their team, belong to one match and get no result."""

from dataclasses import dataclass
from itertools import count

from sqlalchemy import exists

from bot.db.tables.matches import SeatRow, SeatState
from bot.db.tables.roster import PlayerRow, PlayerStatus
from bot.errors import UserError
from bot.guilds.scope import Guild, Tx
from bot.live.match import LiveMatch, read_live, require_live
from bot.lobbies import seating
from bot.lobbies.skills import Skill
from bot.matches.store import MatchRef

MAX_BOTS = 16


@dataclass(frozen=True)
class Bots:
    match: MatchRef
    counts: tuple[int, int]
    # What each counts for, as the game writes it.
    worth: str


async def read_bots(guild: Guild, match_id: int) -> Bots:
    return _summary(await read_live(guild, match_id))


async def set_bots(guild: Guild, match_id: int, team: int, wanted: int) -> Bots:
    """Sets a number, so that two hosts who both add the third bot get three."""
    if team not in (1, 2) or not 0 <= wanted <= MAX_BOTS:
        raise UserError(f"Team 1 and Team 2 can each have up to {MAX_BOTS} bots.")
    async with guild.write() as tx:
        live = await require_live(tx, match_id)
        have = _bots_on(live, team)
        for seat in have[wanted:]:
            del live.seats[seat.player_id]
        for _ in range(wanted - len(have)):
            await _add_bot(tx, live, team)
        live.revise()
        # This also clears away the bots whose seats went with a reshuffle.
        await tx.session.flush()
        await tx.delete(
            PlayerRow,
            PlayerRow.status == PlayerStatus.GAME_BOT,
            ~exists().where(SeatRow.player_id == PlayerRow.id),
        )
        return _summary(live)


async def _add_bot(tx: Tx, live: LiveMatch, team: int) -> None:
    role, worth = live.game.role_names[0], _bot_skill(live)
    taken = {live.seats[player_id].player.name for player_id in live.bots}
    player = tx.add(
        PlayerRow(
            name=next(n for i in count(1) if (n := f"Bot {i}") not in taken), status=PlayerStatus.GAME_BOT
        )
    )
    await tx.session.flush()
    seat_bot(seating.add_seat(live.row, player), team, role, worth)


def seat_bot(seat: SeatRow, team: int, role: str, worth: float) -> None:
    skill = Skill(labels={role: ""}, declared={role: worth}, modifier=0, sr={role: worth})
    seating.sit(seat, team, role, skill, SeatState.STANDING_IN)


def _bot_skill(live: LiveMatch) -> float:
    game = live.game
    if game.live.bot_skill is None or not game.everyone_plays:
        raise UserError(
            f"{game.name} has no bots. They need everyone_plays and live.bot_skill in the game file."
        )
    return game.live.bot_skill


def _bots_on(live: LiveMatch, team: int) -> list[SeatRow]:
    return [seat for seat in live.row.seated if seat.player.is_bot and seat.team == team]


def _summary(live: LiveMatch) -> Bots:
    game = live.game
    counts = len(_bots_on(live, 1)), len(_bots_on(live, 2))
    return Bots(live.ref, counts, f"{game.number(_bot_skill(live))} {game.unit}")
