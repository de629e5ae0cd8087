"""All that a release offered must still be offered. More may be added, provided that it is optional."""

import json
from pathlib import Path

import pytest

from tests.support.interface import interface

PINNED = sorted((Path(__file__).parents[1] / "fixtures" / "releases").glob("*.interface.json"))


@pytest.fixture(params=PINNED, ids=lambda path: path.name)
def then(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


@pytest.mark.parametrize("part", ["commands", "cli", "python"])
async def test_every_call_still_takes_its_arguments_and_needs_no_new_one(env, then, part):
    now = interface(env.bot)[part]
    for name, arguments in then[part].items():
        for key, was in arguments.items():
            argument = now[name][key]
            assert argument["required"] <= was["required"], (name, key)
            assert set(was.get("choices", ())) <= set(argument.get("choices", ())), (name, key)
            for fixed in ("type", "range", "position"):
                assert argument.get(fixed) == was.get(fixed), (name, key, fixed)
        assert not [key for key in now[name].keys() - arguments.keys() if now[name][key]["required"]], name


async def test_every_setting_is_still_read(env, then):
    assert set(then["settings"]) <= set(interface(env.bot)["settings"])
