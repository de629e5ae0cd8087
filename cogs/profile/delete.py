"""/profile delete."""

from discord import ButtonStyle

from balancer.text import listing
from bot.roster import erasing
from bot.roster.erasing import Erasure
from bot.roster.membership import ERASED
from cogs.ui.common import dismiss
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action, command


@command("profile delete", "Erase what this server's bot stores about you", Access.EVERYONE)
async def delete_command(ctx: Context) -> None:
    plan = await erasing.preview_member(ctx.guild, ctx.actor.user_id)
    if plan.names:
        lines = [f"Erase {listing(plan.names)}? {consequences('your')}"]
    else:
        lines = ["You have no profile of your own here. Erase any other trace of your account?"]
    if plan.released:
        lines.append(f"Your claim to {plan.released} is withdrawn. That profile stays, as it is unconfirmed.")
    if plan.had_fixed_rank:
        lines.append("A host had fixed your rank, so the hosts' log channel, if any, is told of this.")
    await ctx.confirm(
        "\n".join([*lines, *ban_kept(plan)]),
        erase().button("Erase", ButtonStyle.danger),
        dismiss().button("Cancel"),
    )


@action("profile.delete", Access.EVERYONE)
async def erase(ctx: Context) -> None:
    erased = await erasing.erase_member(ctx.guild, ctx.actor.user_id)
    await ctx.redraw_all()
    lines = ["Your profile is erased." if erased.names else "Your account is forgotten."]
    if erased.released:
        lines.append(f"Your claim to {erased.released} is withdrawn. A host can erase that profile for you.")
    await ctx.update("\n".join([*lines, *ban_kept(erased)]))
    if erased.had_fixed_rank:
        await ctx.log("Gave up a profile that had a fixed rank. Check their rank if they join again.")


def consequences(whose: str) -> str:
    return (
        f"This deletes {whose} name, account, roles, ranks, heroes and notes, in every game, and can't be "
        f'undone. Past matches will say "{ERASED}".'
    )


def ban_kept(erasure: Erasure) -> list[str]:
    if erasure.ban is None:
        return []
    return [f"The ban from the queue stays {erasure.ban.term}, with the account's id and the reason."]
