"""`pugbot roster`."""

import argparse
import sys
from pathlib import Path

from balancer.games import DEFAULT_GAME, game_ids, load_game
from bot.cli import Subcommands
from bot.cli.balance import game_named


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("roster", help="print a roster file as clean CSV, and name its problems")
    parser.add_argument("file", type=Path, help="a CSV, TSV, xlsx or JSON file")
    parser.add_argument(
        "--game",
        help=f"a game's id, or a game file (default: {DEFAULT_GAME}, unless the file is plainly another's)",
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from bot.roster.files.exporting import clean_csv, desktop_notes
    from bot.roster.files.reader import likely_game, read_players
    from bot.roster.files.table import read_limited

    data = read_limited(options.file)
    game = game_named(options.game or DEFAULT_GAME)
    if not options.game and (likely := likely_game(data, game, map(load_game, game_ids()))) is not game:
        game = likely
        print(f"Note: Read as a {game.name} roster. Choose another game with --game.", file=sys.stderr)
    players, reading = read_players(data, game)
    sys.stdout.buffer.write(clean_csv(game, reading, players))
    sys.stdout.flush()
    for line in [*reading.remarks(), *(f"Note: {note}" for note in desktop_notes(game, players))]:
        print(line, file=sys.stderr)
    return 1 if reading.rejected else 0
