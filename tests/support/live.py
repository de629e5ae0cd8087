"""Setting up an open match, and reading what became of it."""

from bot.guilds.scope import Actor
from bot.lobbies import arrange, queue
from bot.roster.signup import Signup
from bot.views.match import read_match
from tests.support.server import text

PAST_WARM_UP = 6 * 60


async def seats(server, match_id=1):
    return {seat.name: seat for seat in (await read_match(server.scope, match_id)).seats}


async def sides(server, match_id=1):
    """The team of each seated player."""
    return {name: seat.team for name, seat in (await seats(server, match_id)).items() if seat.state.seated}


async def credited(server):
    """The team whose result each player gets."""
    return {
        name: seat.team
        for name, seat in (await seats(server)).items()
        if seat.state.gets_result and seat.team
    }


def said(server, words):
    """The public messages that contain these words."""
    return [text(m) for m in server.channel.history() if not m.flags.ephemeral and words in text(m)]


async def arrive(server, name, rank):
    return await server.sign_up(name, **{"rank:rank": str(rank)})


async def live_server(server, one, two, **options):
    """A Nuclear Dawn match between members A0, A1… and B0, B1… of these ranks. Returns them by name."""
    await server.seed_lobby("nuclear_dawn")
    if options:
        await server.run("lobby options", **options)
    members = {}
    for letter, ranks in (("A", one), ("B", two)):
        for number, rank in enumerate(ranks):
            name = f"{letter}{number}"
            member = members[name] = server.member(name)
            await queue.join(server.scope, 1, Actor(member.id, name), Signup("", (), {"rank": str(rank)}))
    await make_teams(server, [name for name in members if name.startswith("A")])
    return members


async def make_teams(server, team_one):
    for name in team_one:
        await arrange.lock(server.scope, 1, name, 1, None)
    await server.run("balance")
    await arrange.unlock(server.scope, 1, None)
    await server.env.settle()
