"""What a release offers to programs, as data that a later release is held to."""

import argparse
import inspect

from discord import app_commands

import balancer
from bot import cli
from bot.settings import Settings
from cogs.client import create_bot


def interface(bot):
    commands = [command for command in bot.tree.walk_commands() if isinstance(command, app_commands.Command)]
    public = {f"balancer.{name}": getattr(balancer, name) for name in balancer.__all__}
    public["cogs.client.create_bot"] = create_bot
    return {
        "commands": {c.qualified_name: {o.name: _option(o) for o in c.parameters} for c in commands},
        "cli": {name: _flags(parser) for name, parser in _subcommands().items()},
        "settings": sorted(Settings.model_fields),
        "python": {name: _parameters(value) for name, value in public.items()},
    }


def _option(option):
    return {
        "type": option.type.name,
        "required": option.required,
        "choices": [choice.value for choice in option.choices],
        "range": [option.min_value, option.max_value],
    }


def _subcommands():
    return next(a.choices for a in cli._parser()._actions if isinstance(a, argparse._SubParsersAction))


def _flags(parser):
    return {
        (action.option_strings or [action.dest])[-1]: {
            "required": action.required,
            "choices": list(action.choices or ()),
        }
        for action in parser._actions
    }


def _parameters(value):
    if inspect.isclass(value) and issubclass(value, Exception):
        return {}
    return {
        p.name: {"required": p.default is p.empty, "position": None if p.kind is p.KEYWORD_ONLY else place}
        for place, p in enumerate(inspect.signature(value).parameters.values())
    }
