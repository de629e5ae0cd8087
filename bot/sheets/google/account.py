"""The bot's one service account."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from bot.errors import UserError
from bot.settings import Settings

_SCOPES = ["https://www.googleapis.com/auth/spreadsheets"]
_SET_UP = (
    "Google Sheets isn't set up for this bot yet. Whoever runs it needs to:\n"
    "1. Create a Google Cloud project, and enable the Google Sheets API in it.\n"
    "2. Create a service account there, and download a JSON key for it.\n"
    "3. Set PUGBOT_GOOGLE_KEY_FILE to that file, and restart the bot.\n"
    "docs/sheets.md has each step. Until then, /roster export and /roster import share the roster as a file."
)


def key_file(settings: Settings) -> Path:
    if settings.google_key_file is None:
        raise UserError(_SET_UP)
    return settings.google_key_file


def account_address(settings: Settings) -> str:
    """The address to share sheets with. This checks the key file, and doesn't use the network."""
    return str(credentials(key_file(settings)).service_account_email)


@lru_cache(maxsize=1)
def credentials(path: Path) -> Any:
    from google.oauth2.service_account import Credentials

    # Hosts see these messages, so they hold neither the path nor anything from the file.
    try:
        info = json.loads(path.expanduser().read_bytes())
        return Credentials.from_service_account_info(info, scopes=_SCOPES)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise UserError(
            f"The Google key file can't be read ({error.strerror}). Whoever runs the bot should check "
            "PUGBOT_GOOGLE_KEY_FILE."
        ) from None
    except (ValueError, TypeError, AttributeError):
        raise UserError(
            "The Google key file isn't a service account's JSON key. Whoever runs the bot should download "
            "one from the account's Keys tab, and name it in PUGBOT_GOOGLE_KEY_FILE."
        ) from None
