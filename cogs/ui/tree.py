"""Finding the declared handlers, and building discord.py's command tree from them."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterable
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

import discord
from discord import app_commands

import cogs
from bot.errors import SHOWABLE
from cogs.ui.context import Context
from cogs.ui.handlers import Command, Suggest

if TYPE_CHECKING:
    from cogs.client import PugBot

Kind = TypeVar("Kind")
SlashCommand = app_commands.Command[Any, ..., None]

_GROUPS = {
    "lobby": "Run tonight's lobby",
    "match": "Change an open match, or correct a past one",
    "profile": "Your roles, ranks and heroes",
    "roster": "Manage the server's players",
    "setup": "Set the bot up for this server",
    "sync": "Share the roster through a Google Sheet",
}
# The demo needs packages that production doesn't have.
_NOT_FEATURES = ("cogs.demo",)


@cache
def _cog_modules() -> list[ModuleType]:
    names = (module.name for module in pkgutil.walk_packages(cogs.__path__, "cogs."))
    return [importlib.import_module(name) for name in names if not name.startswith(_NOT_FEATURES)]


def declared(kind: type[Kind]) -> list[Kind]:
    found = {id(v): v for module in _cog_modules() for v in vars(module).values() if isinstance(v, kind)}
    return list(found.values())


def build_tree(tree: "app_commands.CommandTree[Any]", commands: Iterable[Command]) -> None:
    groups: dict[str, app_commands.Group] = {}
    for command in commands:
        group, _, _ = command.name.rpartition(" ")
        if group and group not in groups:
            groups[group] = app_commands.Group(name=group, description=_GROUPS[group])
            tree.add_command(groups[group])
        (groups[group] if group else tree).add_command(_slash_command(command))


def _slash_command(command: Command) -> SlashCommand:
    async def callback(interaction: "discord.Interaction[PugBot]", /, **options: Any) -> None:
        await interaction.client.dispatcher.run(command, interaction, **options)

    # discord.py reads the options from the signature.
    callback.__signature__ = inspect.signature(command.callback)  # type: ignore[attr-defined]
    slash: SlashCommand = app_commands.Command(
        name=command.name.split()[-1],
        description=command.description,
        callback=callback,
        extras={"handler": command},
    )
    app_commands.describe(**{key: option.description for key, option in command.options.items()})(slash)
    for key, option in command.options.items():
        if option.choices:
            app_commands.choices(**{key: [app_commands.Choice(name=n, value=v) for n, v in option.choices]})(
                slash
            )
        if option.suggest:
            slash.autocomplete(key)(_autocomplete(command, option.suggest))
    return slash


def _autocomplete(command: Command, suggest: Suggest) -> Any:
    async def complete(
        interaction: "discord.Interaction[PugBot]", typed: str
    ) -> list[app_commands.Choice[str]]:
        ctx = Context(interaction)
        try:
            texts = await suggest(ctx, typed) if await ctx.may(command.access) else []
        except SHOWABLE:
            return []
        return [app_commands.Choice(name=text[:100], value=text[:100]) for text in texts[:25]]

    return complete
