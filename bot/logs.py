"""The log: one line for each command, with its guild, and never a secret."""

import logging

from bot.db.database import parse_url
from bot.settings import Settings


class Redacting(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text


def set_up_logging(settings: Settings) -> None:
    token = settings.discord_token.get_secret_value() if settings.discord_token else None
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(list(filter(None, [token, parse_url(settings.database_url).password]))))
    # Libraries stay at WARNING whatever the setting: their debug lines hold tokens and what users typed.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for package in ("bot", "cogs"):
        logging.getLogger(package).setLevel(settings.log_level)
