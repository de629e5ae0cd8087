"""A lobby with everyone's skill, as a search sees it outside any transaction."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

import balancer
from balancer import Lineup, Problem
from balancer.alternative import Alternative, alternative_to
from balancer.problem import Teams
from balancer.ratings import Ratings
from bot.config.lobby import Basis
from bot.guilds.scope import Tx
from bot.lobbies.night import Night
from bot.lobbies.skills import Skills, load_skills, with_skills
from bot.stats.ratings import load_ratings


@dataclass(frozen=True)
class Snapshot:
    night: Night
    basis: Basis
    skills: Skills
    learned: Ratings

    @classmethod
    async def take(cls, tx: Tx, night: Night, basis: Basis) -> "Snapshot":
        learned = await load_ratings(tx, night.game)
        return cls(night, basis, await load_skills(tx, night, basis, learned), learned)

    def problem(self) -> Problem:
        return with_skills(self.night.problem(), self.skills)

    async def search(self, problem: Problem, seed: int, avoid: Sequence[Teams] = ()) -> Lineup:
        if self.basis == "random":
            problem = replace(problem, game=problem.game.model_copy(update={"factors": {}}))
        method = self.night.options.method
        lineup = await asyncio.to_thread(balancer.balance, problem, seed=seed, method=method, avoid=avoid)
        return replace(lineup, optimal=False) if self.basis == "random" else lineup

    async def alternative(self, lineup: Lineup, seed: int) -> Alternative | None:
        if self.basis == "random" or not (lineup.doubtful and lineup.bench):
            return None
        return await asyncio.to_thread(alternative_to, self.problem(), lineup, seed)

    def holds(self, fresh: Night, *, allow_arrivals: bool = False) -> bool:
        """Whether a search on this snapshot answers for the lobby as it is now."""
        if fresh is self.night:
            return True
        before, now = self.night.problem(), fresh.problem()
        if allow_arrivals:
            return before.game == now.game and all(
                fresh.attendees.get(player.id) == self.night.attendees[player.id] for player in before.players
            )
        return before == now and all(
            (a.player, a.modifier) == (fresh.attendees[i].player, fresh.attendees[i].modifier)
            for i, a in self.night.attendees.items()
            if a.available
        )
