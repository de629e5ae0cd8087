"""/roster import, export and template."""

import asyncio
import io
import zipfile
from typing import TYPE_CHECKING

import discord

from balancer.game import Game
from balancer.text import counted, listing
from bot.errors import UserError
from bot.guilds.games import find_game
from bot.guilds.scope import Guild
from bot.roster.files import exporting, importing
from bot.roster.files.importing import Preview
from bot.roster.files.table import Question, check_size
from bot.timers import Timer
from cogs.roster.preview import preview_screen
from cogs.ui.context import Context
from cogs.ui.handlers import FILES, SEARCHES, Access, action, choice, command, on_timer
from cogs.ui.options import GAME
from cogs.ui.screen import Item, Screen, Upload
from cogs.ui.text import clip, plain

if TYPE_CHECKING:
    from cogs.client import PugBot

_MAX_SELECTS = 4
_MAX_UPLOAD = 10 * 2**20


@command(
    "roster import",
    "Preview a roster file, then apply it",
    Access.HOST,
    limit=FILES,
    file="CSV, TSV, xlsx or JSON, up to 5 MB",
    game=GAME,
)
async def import_command(ctx: Context, file: discord.Attachment, game: str | None = None) -> None:
    check_size(file.size)
    try:
        data = await file.read()
    except discord.HTTPException as error:
        raise UserError("Discord wouldn't hand over that file. Attach it again.") from error
    await ctx.reply(_screen(await importing.preview(ctx.guild, ctx.actor, data, game)))


@action("import.answer", Access.HOST, limit=SEARCHES)
async def answer(ctx: Context, review_id: int, question: str) -> None:
    await ctx.update(_screen(await importing.reopen(ctx.guild, review_id, {question: "".join(ctx.values)})))


@action("import.apply", Access.HOST)
async def apply(ctx: Context, review_id: int) -> None:
    summary = await importing.apply(ctx.guild, review_id)
    await ctx.redraw_all()
    await ctx.done(f"Imported the roster: {summary}.")


@action("import.replace", Access.HOST, limit=SEARCHES)
async def ask_to_replace(ctx: Context, review_id: int) -> None:
    absent = (await importing.reopen(ctx.guild, review_id)).changes.absent
    names = listing((player.name for player in absent), most=15)
    question = (
        f"Replace the roster? Besides importing the file, this removes {counted(len(absent), 'player')} "
        f"not in it{': ' * bool(absent)}{names}.\n"
        "They leave the queue and lose their Discord link. Past matches stay whole, and players of other "
        "games stay on the roster. /roster export saves a copy first."
    )
    buttons = [
        replace(review_id, len(absent)).button(
            f"Remove {len(absent):,} and apply", discord.ButtonStyle.danger
        ),
        back(review_id).button("Back"),
    ]
    await ctx.update(Screen(plain(question), rows=[buttons]))


@action("import.replace.yes", Access.HOST)
async def replace(ctx: Context, review_id: int, removing: int) -> None:
    summary = await importing.apply(ctx.guild, review_id, removing=removing)
    await ctx.redraw_all()
    await ctx.done(f"Replaced the roster: {summary}, {removing:,} removed.")


@action("import.back", Access.HOST, limit=SEARCHES)
async def back(ctx: Context, review_id: int) -> None:
    await ctx.update(_screen(await importing.reopen(ctx.guild, review_id)))


@action("import.cancel", Access.HOST)
async def discard(ctx: Context, review_id: int) -> None:
    await importing.discard(ctx.guild, review_id)
    await ctx.update("Nothing was imported.")


@on_timer(importing.IMPORT)
async def expire(_bot: "PugBot", guild: Guild, timer: Timer) -> None:
    await importing.expire(guild, timer)


def _screen(preview: Preview) -> Screen:
    review_id, questions = preview.review_id, preview.reading.questions
    blocked = not (preview.reading.is_settled and preview.reading.rows)
    # Where there are more questions than rows, answered ones make room.
    shown = sorted(questions, key=lambda question: not question.required)[:_MAX_SELECTS]
    buttons = [apply(review_id).button("Apply", discord.ButtonStyle.success, disabled=blocked)]
    if preview.changes.absent:
        buttons.append(ask_to_replace(review_id).button("Replace…", disabled=blocked))
    buttons.append(discard(review_id).button("Cancel"))
    return preview_screen(preview, [*([_select(review_id, q)] for q in questions if q in shown), buttons])


def _select(review_id: int, question: Question) -> Item:
    options = [
        choice(label, value, question.text, chosen=value == question.assumed and not question.required)
        for value, label in question.options.items()
    ]
    return answer(review_id, question.key).select(question.text, options)


@command("roster export", "Download the roster as CSV, with wins", Access.HOST, limit=FILES, game=GAME)
async def export_command(ctx: Context, game: str | None = None) -> None:
    export = await exporting.export(ctx.guild, game)
    lines = [f"Here is the {export.game.name} roster: {counted(export.players, 'player')}.", *export.notes]
    upload = Upload("roster.csv", export.data)
    if len(export.data) > _MAX_UPLOAD:
        upload = await asyncio.to_thread(_zipped, upload)
    await ctx.reply(Screen(plain("\n".join(lines)), files=[upload]))


def _zipped(upload: Upload) -> Upload:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(upload.name, upload.data)
    return Upload(f"{upload.name}.zip", packed.getvalue())


@command("roster template", "Download an empty roster to fill in", Access.HOST, limit=FILES, game=GAME)
async def template_command(ctx: Context, game: str | None = None) -> None:
    found = find_game(await ctx.config(), game)
    upload = Upload("roster-template.csv", exporting.template(found))
    await ctx.reply(Screen(clip(plain(_instructions(found)), 2000), files=[upload]))


def _instructions(game: Game) -> str:
    needed = f"{game.handle} and a role are" if game.has_roles else f"{game.handle} is"
    lines = [f"Fill in a row for each {game.name} player, then use /roster import. Only the {needed} needed."]
    if game.has_roles:
        lines.append(f"• Roles: {listing(game.role_names)}, with commas between them.")
    for key, scale in game.scales.items():
        steps = [label for label, _ in scale.steps()]
        span = f"{steps[0]} up to {steps[-1]}, or a number" if steps else scale.hint()
        lines.append(f"• {key.capitalize()}: {span}.")
    return "\n".join(lines)
