"""Making an event's teams before its day."""

from bot.errors import UserError
from bot.events.starting import open_lobby_for
from bot.events.store import require_upcoming
from bot.guilds.scope import Actor, Guild
from bot.matches.store import MatchRef
from bot.workflows.teams import start_matches


async def make_teams(guild: Guild, event_id: int, host: Actor) -> list[MatchRef]:
    """The lobby opens now, and follows the sign-ups until the start."""
    async with guild.write() as tx:
        event = await require_upcoming(tx, event_id)
        lobby = await open_lobby_for(tx, event)
        if lobby.game.id != event.game_id:
            raise UserError(
                f"This channel's lobby plays {lobby.game.name}. Close it or use /lobby game first."
            )
        needed, here = lobby.game.players_needed, len(lobby.entries)
        if here < needed:
            raise UserError(f"Teams take {needed} players, and {event.title} has {here} so far.")
    return await start_matches(guild, lobby.id, kick_off_at=event.starts_at, kick_off_by=host.user_id)
