"""What each public panel shows, read in the transaction that draws them all."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.config.guild import Audience
from bot.db.tables.lobbies import LobbyRow
from bot.db.tables.matches import MatchRow
from bot.drafts.store import load_draft
from bot.errors import UserError
from bot.guilds.scope import Guild, Row, Tx
from bot.live.match import LiveMatch
from bot.live.offers import Offer, open_offers, openings
from bot.lobbies.night import Night, load_night
from bot.lobbies.store import require_lobby
from bot.matches.state import Status
from bot.matches.store import require_match
from bot.views.draft import DraftView, draft_view
from bot.views.match import MatchView, load_view


@dataclass(frozen=True)
class OpenSeats:
    offers: Sequence[Offer]
    count: int
    self_service: bool


async def lobby_view(tx: Tx, lobby_id: int) -> Night:
    return await load_night(tx, await _subject(tx, LobbyRow, lobby_id))


async def match_view(tx: Tx, match_id: int) -> MatchView | DraftView:
    match = await _subject(tx, MatchRow, match_id)
    if match.status == Status.DRAFTING:
        return draft_view((await load_draft(tx, match)).state, Audience.PLAYERS)
    return await load_view(tx, await lobby_view(tx, match.lobby_id), match, Audience.PLAYERS)


async def _subject(tx: Tx, table: type[Row], row_id: int) -> Row:
    if found := await tx.find(table, id=row_id):
        return found[0]
    raise UserError("What that panel showed has been deleted.")


async def read_host_menu(guild: Guild, lobby_id: int, match_id: int) -> tuple[Night, MatchView | None]:
    """The lobby, and this match or else its only open one."""
    async with guild.read() as tx:
        night = await load_night(tx, await require_lobby(tx, lobby_id))
        if match_id := match_id or (night.matches[0].id if len(night.matches) == 1 else 0):
            return night, await load_view(tx, night, await require_match(tx, match_id), Audience.HOSTS)
        return night, None


async def open_seats_view(tx: Tx, match_id: int) -> OpenSeats | None:
    if (await require_match(tx, match_id)).status != Status.READY:
        return None
    live = await LiveMatch.load(tx, match_id)
    offers = open_offers(live, Audience.PLAYERS)
    return OpenSeats(offers, len(openings(live)), live.night.options.auto_start) if offers else None
