"""Controls that many screens share."""

from collections.abc import Callable

from cogs.ui.context import Context
from cogs.ui.handlers import Access, Control, action
from cogs.ui.screen import Item


@action("dismiss", Access.EVERYONE)
async def dismiss(ctx: Context) -> None:
    """Back out of a private confirmation."""
    await ctx.show("Nothing was changed.")


def pager(to_page: Callable[[int], Control], page: int, pages: int) -> list[Item]:
    """Previous and Next around a page count, or nothing for one page. Pages count from 0."""
    if pages <= 1:
        return []
    return [
        to_page(page - 1).button("Previous", disabled=page == 0),
        to_page(page).button(f"{page + 1} / {pages}", disabled=True),
        to_page(page + 1).button("Next", disabled=page >= pages - 1),
    ]
