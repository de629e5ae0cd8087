"""Sign up and Drop out, with the newcomer's form."""

from bot.events import signing_up
from bot.events.signing_up import Place
from bot.lobbies.queue import ProfileNeeded
from bot.lobbies.signups import question_about
from cogs.queue.signup import did_you_mean, filled_in, signup_fields, what_was_stored
from cogs.ui.context import Context
from cogs.ui.handlers import Access, action


@action("event.join", Access.EVERYONE)
async def join(ctx: Context, event_id: int) -> None:
    try:
        await ctx.reply(_in_words(await signing_up.join(ctx.guild, event_id, ctx.actor)))
    except ProfileNeeded as needed:
        fields = signup_fields(needed.game, needed.on_roster)
        await ctx.show_form(submit(event_id).form(f"Sign up for {needed.game.name}", fields))


@action("event.join.form", Access.EVERYONE)
async def submit(ctx: Context, event_id: int) -> None:
    form = filled_in(ctx)
    if question := await question_about(ctx.guild, ctx.actor, form):
        await ctx.reply(did_you_mean(question, lambda player_id: join_as(event_id, question.id, player_id)))
    else:
        await _welcome(ctx, await signing_up.join(ctx.guild, event_id, ctx.actor, form))


@action("event.join.as", Access.EVERYONE)
async def join_as(ctx: Context, event_id: int, question_id: int, player_id: int) -> None:
    await _welcome(ctx, await signing_up.join_as(ctx.guild, event_id, ctx.actor, question_id, player_id))


@action("event.leave", Access.EVERYONE)
async def drop_out(ctx: Context, event_id: int) -> None:
    await signing_up.drop_out(ctx.guild, event_id, ctx.actor)
    await ctx.reply("You've dropped out.")


async def _welcome(ctx: Context, place: Place) -> None:
    if place.player.claim_pending:
        await ctx.log(f"Claimed {place.player.name}. /roster claims confirms or rejects it.")
    lead = [_in_words(place), *(f"⚠️ {each}" for each in place.unused)]
    await ctx.show(await what_was_stored(ctx, place.game_id, lead))


def _in_words(place: Place) -> str:
    if place.waiting:
        return (
            f"It is full, so you are number {place.waiting} on the waiting list. I'll ping you if you get in."
        )
    return f"You're signed up as {place.player.name}. I'll ping you when it starts."
