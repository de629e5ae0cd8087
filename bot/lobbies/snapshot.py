"""A lobby with everyone's skill, as a search sees it outside any transaction."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import balancer
from balancer import Lineup, Problem
from balancer.alternative import Alternative, alternative_to
from balancer.problem import Teams
from bot.config.lobby import Basis
from bot.db.tables.matches import MatchRow
from bot.guilds.scope import Outdated, Tx
from bot.lobbies.lobby import Lobby
from bot.lobbies.rotation import problem_for
from bot.lobbies.skills import Skills, load_skills

_ARRANGED = attrgetter("ticket", "must_play", "lock_team", "lock_role", "modifier", "roles", "volunteer_role")


@dataclass(frozen=True)
class Snapshot:
    lobby: Lobby
    skills: Skills
    problem: Problem

    @classmethod
    async def take(cls, tx: Tx, lobby: Lobby, basis: Basis, *matches: MatchRow) -> "Snapshot":
        """Of those who are free or in these matches."""
        skills = await load_skills(tx, lobby, basis)
        return cls(lobby, skills, skills.added_to(problem_for(lobby, *matches)))

    async def search(self, problem: Problem, seed: int, avoid: Sequence[Teams] = ()) -> Lineup:
        at_random = self.skills.basis == "random"
        if at_random:
            problem = replace(problem, game=problem.game.model_copy(update={"factors": {}}))
        method = self.lobby.options.method
        lineup = await asyncio.to_thread(balancer.balance, problem, seed=seed, method=method, avoid=avoid)
        return replace(lineup, optimal=False) if at_random else lineup

    async def alternative(self, lineup: Lineup, seed: int) -> Alternative | None:
        if self.skills.basis == "random" or not (lineup.doubtful and lineup.bench):
            return None
        return await asyncio.to_thread(alternative_to, self.problem, lineup, seed)

    def require_current(self, lobby: Lobby, *matches: MatchRow) -> None:
        """Raise `Outdated` unless a search on this snapshot answers for the lobby as it is now.

        Whoever has arrived since is as someone who arrives just after, so a rush can't put a match off.
        """
        ids = [player.id for player in self.problem.players]
        available = all(lobby.is_available(i, *matches) for i in ids)
        if not available or _searched_on(lobby, ids) != _searched_on(self.lobby, ids):
            raise Outdated("The lobby kept changing while the teams were being made. Try again.")


def _searched_on(lobby: Lobby, player_ids: Sequence[int]) -> object:
    players = [(_ARRANGED(lobby.entries[i]), lobby.entries[i].player.profiles) for i in player_ids]
    wishes = lobby.pairs(together=True), lobby.pairs(together=False)
    return lobby.game, lobby.options, lobby.history, wishes, players
