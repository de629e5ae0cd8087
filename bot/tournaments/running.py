"""What a host does to a tournament: start it, rule on forfeits and withdrawals, and end it."""

from balancer.tournament.fixtures import Fixture
from bot.db.tables.matches import MatchRow
from bot.db.tables.tournaments import LegRow
from bot.errors import UserError
from bot.facts import TournamentChanged
from bot.guilds.scope import Guild
from bot.lobbies.lifecycle import stop_auto_start
from bot.lobbies.store import load_lobby, require_match
from bot.matches.state import Status
from bot.tournaments import state
from bot.tournaments.follow import can_go_on
from bot.tournaments.state import Phase, Tournament


async def start(guild: Guild, tournament_id: int, revision: int) -> None:
    async with guild.write() as tx:
        tournament = await state.require(tx, tournament_id, Phase.PREVIEW, revision=revision)
        row, lobby = tournament.row, await load_lobby(tx, tournament.lobby.id)
        if matches := lobby.matches:
            raise UserError(
                f"Match {matches[0].number} is still open. Report or cancel it, then press Start."
            )
        if lobby.game.id != row.game_id:
            raise UserError("The lobby has changed game since these teams were made. Make them again.")
        stop_auto_start(lobby)
        row.started_at = tx.now
        tx.note(TournamentChanged(row.id))


async def end(guild: Guild, tournament_id: int) -> bool:
    """Returns whether it had started. One that hadn't leaves no trace."""
    async with guild.write() as tx:
        row = (await state.require(tx, tournament_id, Phase.PREVIEW, Phase.RUNNING)).row
        if row.started_at:
            row.stopped = True
        else:
            await tx.session.delete(row)
        tx.note(TournamentChanged(row.id))
        return row.started_at is not None


async def forfeit(guild: Guild, match_id: int, seed: int) -> str:
    """A team gives up the fixture of an open match. Nobody's rating changes. Returns what happened."""
    async with guild.write() as tx:
        _, match = await require_match(tx, match_id, Status.READY)
        tournament = await state.of_match(tx, match)
        leg = tournament.leg_of(match_id) if tournament else None
        if not tournament or not leg or seed not in (leg.team_one, leg.team_two):
            raise UserError("That team isn't playing in that match.")
        tx.add(
            LegRow(
                tournament_id=leg.tournament_id,
                fixture=leg.fixture,
                team_one=leg.team_one,
                team_two=leg.team_two,
                forfeited_by=seed,
            )
        )
        tx.note(TournamentChanged(leg.tournament_id))
        other = leg.team_one + leg.team_two - seed
        return f"{tournament.teams[seed].name} forfeited to {tournament.teams[other].name}."


async def withdraw(guild: Guild, tournament_id: int, seed: int) -> str:
    async with guild.write() as tx:
        tournament = await state.require(tx, tournament_id, Phase.RUNNING)
        team = tournament.team(seed)
        if not tournament.is_in(seed):
            raise UserError(f"{team.name} is already out.")
        team.withdrawn_in = tournament.progress.fixtures[-1].round
        tx.note(TournamentChanged(tournament_id))
        return f"{team.name} withdrew. Its results stand, and it forfeits the rest."


async def take_back(guild: Guild, tournament_id: int, seed: int) -> str:
    """Take back the team's withdrawal or, if it hasn't withdrawn, its latest forfeit."""
    async with guild.write() as tx:
        tournament = await state.require(tx, tournament_id)
        team, progress = tournament.team(seed), tournament.progress
        forfeits = [leg for leg in tournament.legs if leg.forfeited_by == seed]
        if not await can_go_on(tx, tournament):
            raise UserError("That tournament is over, and nothing more can be played in it.")
        if team.withdrawn_in is not None:
            later = [f for f in progress.fixtures if f.round > team.withdrawn_in and f.games]
            if later and progress.rules.format == "swiss":
                raise UserError(f"{later[0].title} has begun without {team.name}, so it can't come back.")
            team.withdrawn_in = None
        elif forfeits:
            await tx.session.delete(forfeits[-1])
        else:
            raise UserError(f"{team.name} has neither withdrawn nor forfeited.")
        tx.note(TournamentChanged(tournament_id))
        stands = _what_stands(await state.load(tx, tournament.row), seed)
        return f"{team.name} is back in." if not stands else f"That is taken back. {stands}"


async def after_correction(guild: Guild, match_id: int) -> str:
    """What a changed result has meant for its tournament, or nothing if it is in none."""
    async with guild.read() as tx:
        tournament = await state.of_match(tx, await tx.one(MatchRow, match_id))
    if tournament is None or not (fixture := tournament.fixture_of(tournament.leg_of(match_id))):
        return ""
    progress = tournament.progress
    if fixture.ending == "overruled":
        return _overruled(tournament, fixture)
    if progress.champion is not None:
        lines = [f"{tournament.teams[progress.champion].name} is the tournament's champion."]
    elif tournament.phase is Phase.ENDED:
        lines = ["The tournament is over, so nothing is played again, and it has no champion."]
    else:
        lines = ["The standings follow it, and whatever hadn't been played is drawn up again."]
    begun = max((f.round for f in progress.fixtures if f.games), default=0)
    if progress.rules.format == "swiss" and begun > fixture.round:
        lines.append(f"The pairings up to round {begun} can't be redone, since it has results.")
    return " ".join(lines)


def _what_stands(tournament: Tournament, seed: int) -> str:
    overruled = (f for f in tournament.progress.fixtures if f.ending == "overruled" and seed in f.teams)
    return next((_overruled(tournament, fixture) for fixture in overruled), "")


def _overruled(tournament: Tournament, fixture: Fixture) -> str:
    assert fixture.winner is not None
    name = tournament.teams[fixture.winner].name
    return (
        f"The bracket can't be redone: later matches were played with {name} going through, "
        "and that stands. To redo it, void those with /match void, the latest first."
    )
