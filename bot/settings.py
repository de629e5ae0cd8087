"""Settings, from PUGBOT_* environment variables or a .env file. Each one is in .env.example."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


def default_database_url() -> str:
    return f"sqlite+aiosqlite:///{user_data_path('pugbot', appauthor=False) / 'pugbot.db'}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PUGBOT_", env_file=".env", env_ignore_empty=True, extra="ignore", frozen=True
    )

    discord_token: SecretStr | None = None
    database_url: str = Field(default_factory=default_database_url, repr=False)
    google_key_file: Path | None = None
    # Tests point this at a stand-in on loopback.
    google_api_endpoint: str | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    shard_count: int = Field(default=1, ge=1)
