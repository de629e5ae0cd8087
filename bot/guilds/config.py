"""A guild's settings, stored as one JSON document so that a new setting needs no migration."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from balancer.games import DEFAULT_GAME


class Stored(BaseModel):
    """A value kept in a JSON column."""

    model_config = ConfigDict(frozen=True)

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class VoiceChannels(Stored):
    lobby: int | None = None
    team_one: int
    team_two: int


class GuildConfig(Stored):
    host_role_id: int | None = None
    # Members with this role are never moved by unstacking.
    immune_role_id: int | None = None
    log_channel_id: int | None = None
    voice: VoiceChannels | None = None
    hide_ratings: bool = False
    usual_game: str = DEFAULT_GAME
    # The options of the last lobby of each game, which the next one starts from.
    usual_options: dict[str, dict[str, Any]] = {}
