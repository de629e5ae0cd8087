"""The leaderboard that keeps itself up to date."""

from bot import panels, timers
from bot.config.guild import Audience
from bot.config.standing import LiveBoard
from bot.guilds.channels import game_meant
from bot.guilds.games import games_of
from bot.guilds.scope import Guild, Tx
from bot.stats.leaderboard import Leaderboard, load_board, orders_for, require_order
from bot.stats.spans import EVER, season_or_ever

PANEL = TIMER = "leaderboard"
PAUSE_SECONDS = 60


async def place(
    guild: Guild, channel_id: int, game_name: str | None, asked_in: int, by: str, *, all_time: bool
) -> None:
    async with guild.write() as tx:
        game, order = (
            await game_meant(tx, game_name, asked_in),
            require_order(await tx.config(), Audience.PLAYERS, by),
        )
        board = LiveBoard(channel_id=channel_id, game_id=game.id, order=order, all_time=all_time)
        await tx.configure(live_board=board)
        panels.post(tx, PANEL, 0, channel_id=channel_id)
        timers.cancel(tx, TIMER, 0)


async def remove(guild: Guild) -> None:
    async with guild.write() as tx:
        await tx.configure(live_board=None)
        panels.outdate(tx, PANEL, 0)


async def forget_channel(tx: Tx, channel_id: int) -> None:
    if (board := (await tx.config()).live_board) and board.channel_id == channel_id:
        await tx.configure(live_board=None)


def outdate_soon(tx: Tx) -> None:
    timers.schedule_unless_set(tx, TIMER, 0, PAUSE_SECONDS)


def outdate_now(tx: Tx) -> None:
    panels.outdate(tx, PANEL, 0)
    timers.cancel(tx, TIMER, 0)


async def pause_is_over(guild: Guild) -> None:
    async with guild.write() as tx:
        if board := (await tx.config()).live_board:
            if await panels.exists(tx, PANEL, 0):
                panels.outdate(tx, PANEL, 0)
            else:
                panels.post(tx, PANEL, 0, channel_id=board.channel_id)


async def load(tx: Tx) -> Leaderboard | None:
    config = await tx.config()
    board = config.live_board
    if board is None or (game := games_of(config).get(board.game_id)) is None:
        return None
    order = board.order if board.order in orders_for(config, Audience.PLAYERS) else "wins"
    span = EVER if board.all_time else season_or_ever(config)
    return await load_board(tx, Audience.PLAYERS, game, order, span)
