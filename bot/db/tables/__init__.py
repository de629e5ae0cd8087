"""The tables, one module for each feature."""

import importlib
import pkgutil

from sqlalchemy import MetaData

from bot.db.base import Base


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return Base.metadata
