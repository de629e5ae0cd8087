"""A spreadsheet's id, from whatever people paste."""

import re

from bot.errors import UserError

_ID = r"([\w-]{20,100})(?![\w-])"
_LINK = re.compile(
    rf"(?:https?://)?(?:docs|drive|sheets)\.google\.com/\S*?(?:(?<=/)d/|[?&](?:id|key)=){_ID}", re.ASCII
)


def spreadsheet_id(text: str) -> str:
    text = text.strip().strip("<>\"'")
    if "/d/e/" in text or text.startswith("2PACX-"):
        raise UserError(
            "That is a published copy, which can't be edited. Open the sheet itself, and copy the address "
            "from the browser."
        )
    if found := _LINK.match(text) or re.fullmatch(_ID, text, re.ASCII):
        return found[1]
    raise UserError("That isn't a Google Sheet's address. Open the sheet, and copy it from the browser.")


def url_of(spreadsheet: str) -> str:
    return f"https://docs.google.com/spreadsheets/d/{spreadsheet}/edit"
