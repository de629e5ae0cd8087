"""Results without a host: a match's own players, or a tournament's captains, agree on one."""

from dataclasses import dataclass

from bot.db.tables.matches import MatchRow, SeatRow
from bot.errors import UserError
from bot.facts import MatchEdited
from bot.guilds.scope import Actor, Guild, Tx
from bot.lobbies.lobby import Lobby
from bot.lobbies.store import require_match
from bot.matches.kinds import Reporters, rules_of
from bot.matches.score import check_result
from bot.matches.state import CANCEL, DRAW, Status
from bot.matches.store import MatchRef
from bot.roster.lookup import acting_as
from bot.tournaments import state as tournaments
from bot.workflows.results import finish

VERDICTS = (1, 2, DRAW, CANCEL)


@dataclass(frozen=True)
class Vote:
    match: MatchRef
    among: Reporters
    # Set once the votes have settled the match.
    verdict: int | None


async def vote(guild: Guild, match_id: int, revision: int, verdict: int, actor: Actor) -> Vote:
    async with guild.write() as tx:
        lobby, match = await require_match(tx, match_id, Status.READY, revision=revision)
        among = rules_of(match).reporters(lobby.options)
        if among is Reporters.NOBODY or verdict not in VERDICTS:
            raise UserError(
                "Only hosts can report results in this lobby. Tell a host who won. "
                "You stay in the queue for the next match."
            )
        me = await acting_as(tx, actor)
        own = match.seats.get(me.id) if me else None
        tx.note(MatchEdited(match))
        if among is Reporters.CAPTAINS:
            return Vote(MatchRef.of(match), among, await _vote_as_captain(tx, lobby, match, own, verdict))
        if own is None or not own.state.took_part:
            raise UserError("Only a host, or someone playing in this match, can report its result.")
        own.vote = verdict
        return Vote(MatchRef.of(match), among, count_votes(lobby, match))


async def _vote_as_captain(
    tx: Tx, lobby: Lobby, match: MatchRow, own: SeatRow | None, winner: int
) -> int | None:
    check_result(winner, None)
    tournament = await tournaments.of_match(tx, match)
    captains = [s for s in match.seated if tournament and s.player_id in tournament.captains_in(match.id)]
    if own is None or own not in captains:
        raise UserError("Only a host, or a captain who is playing in this match, can report its result.")
    own.vote = winner
    if {seat.team for seat in captains if seat.vote == winner} != {1, 2}:
        return None
    finish(lobby, match, winner, own.player.confirmed_account)
    return winner


def count_votes(lobby: Lobby, match: MatchRow) -> int | None:
    """End the match if its players' votes settle it, and return the verdict."""
    voters = [
        s
        for s in match.seats.values()
        if s.player.confirmed_account and (s.state.seated or s.vote is not None)
    ]
    # Walking out must not block a majority, but a handful can't decide for everyone either.
    counted = sum(seat.vote is not None or lobby.is_present(seat.player_id) for seat in voters)
    majority = max(counted // 2 + 1, (len(voters) + 1) // 2, 2)
    for verdict in VERDICTS:
        backers = [seat for seat in voters if seat.vote == verdict]
        both_teams = verdict != CANCEL and {seat.team for seat in backers} >= {1, 2}
        if both_teams or len(backers) >= majority:
            if verdict == CANCEL:
                lobby.cancel(match)
            else:
                finish(lobby, match, verdict, backers[-1].player.confirmed_account)
            return verdict
    return None


async def require_may_score(guild: Guild, match_id: int, actor: Actor) -> None:
    """For someone who isn't a host."""
    async with guild.read() as tx:
        lobby, match = await require_match(tx, match_id, Status.FINISHED)
        if rules_of(match).reporters(lobby.options) is not Reporters.PLAYERS:
            raise UserError("Only hosts can give the score in this lobby. Tell a host the score.")
        me = await acting_as(tx, actor)
        if not (me and me.id in match.seats and match.seats[me.id].state.took_part):
            raise UserError("Only a host, or someone who played in this match, can give its score.")
        if lobby.closed or all(played.number != match.number for played in lobby.history):
            raise UserError(f"Match {match.number} is from an earlier night. A host can use /match correct.")
