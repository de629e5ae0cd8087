"""Many simulated guilds around one real bot, with a stopwatch on every interaction."""

import asyncio
import random
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import discord
import simcord
from simcord._settlement import _run_due_virtual_callbacks

from bot.db.tables.lobbies import EntryRow
from bot.db.tables.roster import PlayerRow
from bot.lobbies.store import lobby_in
from bot.roster.player import Profile
from cogs.client import PugBot

ROLES = ("Tank", "DPS", "Support")


@dataclass
class Community:
    """One guild, and what its members have been told is true."""

    guild_id: int
    channel: simcord.ChannelHandle
    host: simcord.MemberActor
    players: list[simcord.MemberActor]
    lobby: discord.Message
    afk: set[int] = field(default_factory=set)
    match_open: bool = False
    results: int = 0


class World:
    def __init__(self, env: simcord.Env, bot: PugBot) -> None:
        self.env, self.bot = env, bot
        self.random = random.Random(0)
        self._acknowledged: dict[int, float] = {}
        self._sent: dict[int, float] = {}
        adapter = env._webhook_adapter
        respond = adapter.create_interaction_response

        async def timed(interaction_id: int, *args: Any, **kwargs: Any) -> Any:
            answer = await respond(interaction_id, *args, **kwargs)
            self._acknowledged[interaction_id] = time.perf_counter()
            return answer

        adapter.create_interaction_response = timed

    async def add_community(self, size: int, *, queued: bool = True) -> Community:
        guild = self.env.create_guild()
        channel = guild.create_text_channel("pugs")
        hosts = guild.create_role("Hosts", permissions=discord.Permissions(manage_guild=True))
        host = guild.add_member(self.env.create_user("Host"), roles=[hosts])
        players = [guild.add_member(self.env.create_user(f"P{number}")) for number in range(size)]
        await host.slash(channel, "lobby open")
        async with self.bot.app.guild(guild.id).write() as tx:
            lobby = await lobby_in(tx, channel.id)
            assert lobby
            for number, member in enumerate(players):
                profiles = {"overwatch": self._profile(number).dump()}
                row = tx.add(
                    PlayerRow(
                        name=member.name,
                        name_key=member.name.lower(),
                        discord_id=member.id,
                        profiles=profiles,
                    )
                )
                if queued:
                    tx.add(EntryRow(lobby_id=lobby.id, player=row, ticket=1, active_at=tx.now))
        panel = next(message for message in channel.history() if message.embeds)
        return Community(guild.id, channel, host, players, panel)

    def _profile(self, number: int) -> Profile:
        roles = tuple(
            dict.fromkeys([ROLES[number % 3], *self.random.sample(ROLES, self.random.randint(0, 2))])
        )
        level = self.random.gauss(2800, 500)
        ranks = {f"{role.lower()}_rank": round(level + self.random.gauss(0, 150), -2) for role in roles}
        return Profile(roles=roles, ranks=ranks)

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """Let clicks overlap. simcord otherwise waits after each one until the bot is idle."""

        async def only_due_timers(**_: object) -> None:
            _run_due_virtual_callbacks(self.env._settlement_state(), asyncio.get_running_loop().time() + 1)

        self._sent.clear()
        self.env._settle_internal = only_due_timers
        try:
            yield
        finally:
            del self.env._settle_internal

    async def send(
        self, action: Awaitable[simcord.InteractionResult], due: float
    ) -> simcord.InteractionResult:
        """Timed from when it was due, so that a stalled event loop counts against the bot."""
        result = await action
        self._sent[result._interaction.id] = due
        return result

    def waits(self) -> list[float]:
        """Seconds until each was acknowledged, shortest first; infinite for one that never was."""
        return sorted(self._acknowledged.get(key, float("inf")) - due for key, due in self._sent.items())
