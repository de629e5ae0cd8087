"""The lobby panel: who is in, who is away, who plays next and which roles are short."""

import discord
from discord import ButtonStyle

from balancer.split import games_in
from balancer.text import counted, listing
from bot.config.lobby import MOST_AT_ONCE
from bot.lobbies.night import Attendee, Night
from bot.panels import Follows
from cogs.draft.start import start
from cogs.lobby import hosting
from cogs.match import automation, teams
from cogs.panels.host_menu import host_menu_button
from cogs.panels.next_match import queue_buttons, what_is_missing
from cogs.queue.pings import subscribe
from cogs.queue.roles import ask_roles, call_for_volunteers
from cogs.ui.screen import ACCENT, GOOD, MOST_MENTIONS, MUTED, Item, Screen, mentions
from cogs.ui.text import countdown, fit, name, place, plain, role_legend, role_mark

# A longer list runs on as a paragraph, or it would fill a phone's screen several times over.
_LINES = 14


def lobby_panel(night: Night) -> Screen:
    if night.closed:
        return Screen(embed=discord.Embed(title=plain(f"{night.game.name} lobby · closed"), colour=MUTED))
    if any(match.in_tournament for match in night.matches):
        return _during_tournament(night)
    if night.ready_until:
        # The check is for those who aren't playing.
        night = night.free
    outlook = night.outlook
    games = _more_games(night)
    call, volunteers = call_for_volunteers(night)
    embed = discord.Embed(
        title=plain(f"{night.game.name} lobby"),
        description="\n".join([_status(night, games), *call]),
        colour=ACCENT if outlook.obstacle else GOOD,
    )
    sections, role_marks = _sections(night), {r: role_mark(night.game, r) for r in night.game.role_names}
    for title, people in sections:
        if people:
            brief = len(people) > _LINES
            lines = [name(a.name, 16) + _marks(a) if brief else _line(a, role_marks) for a in people]
            embed.add_field(
                name=f"{title} ({len(people)})", value=fit(lines, 800, ", " if brief else "\n"), inline=False
            )
    if pairs := _pairs(night):
        embed.add_field(name="Pairs", value=fit(pairs, 400), inline=False)
    marks = {mark for attendee in night.attendees.values() for mark in _marks(attendee)}
    legend = [
        f"{mark} {meaning}" for mark, meaning in (("⭐", "Must play"), ("🔒", "Locked")) if mark in marks
    ]
    crowded = any(len(people) > _LINES for _, people in sections)
    roles = _role_counts(night) if crowded else role_legend(night.game)
    embed.set_footer(text="  ".join([roles, *legend]).strip() or None)
    awaited = [
        a.player.discord_id for a in night.attendees.values() if a.ready is False and a.player.discord_id
    ][:MOST_MENTIONS]
    return Screen(
        mentions(awaited) or None,
        embed,
        _controls(night, volunteers, games),
        ping=awaited,
        follows=Follows.QUEUE,
    )


def _during_tournament(night: Night) -> Screen:
    """There is no rotation to show, and no match to make."""
    here = counted(len(night.attendees), "player")
    text = f"**{here}** in · a tournament is on: `/tournament standings`\n**Join** to be a substitute."
    embed = discord.Embed(title=plain(f"{night.game.name} lobby"), description=text, colour=GOOD)
    if away := [name(attendee.name, 16) for attendee in night.attendees.values() if attendee.afk]:
        embed.add_field(name=f"AFK ({len(away)})", value=fit(away, 800, ", "))
    rows = [queue_buttons(night.lobby_id), [host_menu_button(night.lobby_id)]]
    return Screen(embed=embed, rows=rows, follows=Follows.QUEUE)


def _status(night: Night, games: int) -> str:
    outlook, here = night.outlook, len(night.next_problem.players)
    needed, state = night.game.players_needed, "free" if night.others else "in"
    lines = [f"**{here} of {needed}** players" if here < needed else f"**{counted(here, 'player')}** {state}"]
    if numbers := [str(match.number) for match in (*night.matches, *night.others)]:
        several = len(numbers) > 1
        lines[0] += f" · matches {listing(numbers)} are on" if several else f" · match {numbers[0]} is on"
    if night.ready_until:
        answers = [a.ready for a in night.attendees.values() if a.ready is not None]
        lines.append(
            f"**Ready check:** {sum(answers)} of {len(answers)} ready, ends {countdown(night.ready_until)}."
        )
    elif not numbers and not outlook.obstacle:
        lines[0] += (
            f" · ready for {night.next_games} games" if night.next_games > 1 else " · ready to balance"
        )
        if games:
            lines.append(f"That is enough for {games} games at once, here or with /lobby split.")
    if night.should_mix:
        lines.append(
            f"With {here}, the same groups take turns and never meet. "
            "A host can mix them with `/lobby options rotation:mixed`."
        )
    lines += what_is_missing(night) if night.attendees else ["Press **Join** to play."]
    return "\n".join(lines)


def _more_games(night: Night) -> int:
    """How many games the players could start together, if that is more than the lobby is set to run."""
    if night.matches or night.ready_until or night.game.everyone_plays:
        return 0
    games = games_in(night.problem(), MOST_AT_ONCE)
    return games if games > night.next_games else 0


def _sections(night: Night) -> list[tuple[str, list[Attendee]]]:
    outlook = night.outlook
    players = sorted(night.next_problem.players, key=lambda player: player.level)
    queued = [night.attendees[player.id] for player in players]
    open_seats = counted(outlook.seats - len(outlook.certain), "seat")
    contenders = outlook.possible - outlook.certain
    return [
        ("Plays next", [a for a in queued if a.player.id in outlook.certain]),
        (f"In line for {open_seats}", [a for a in queued if a.player.id in contenders]),
        ("Waiting", [a for a in queued if a.player.id not in outlook.possible]),
        (
            "Playing" if night.others else "Playing in another lobby",
            [a for a in night.attendees.values() if a.elsewhere],
        ),
        ("AFK", [a for a in night.attendees.values() if a.afk and not a.elsewhere]),
    ]


def _line(attendee: Attendee, role_marks: dict[str, str]) -> str:
    roles = "".join(role_marks[role] for role in attendee.roles) if attendee.roles else "· no role yet"
    lock = place(attendee.lock_team, attendee.lock_role)
    back = f"· back {countdown(attendee.afk_until)}" if attendee.afk_until else ""
    return " ".join(
        filter(None, [name(attendee.name), roles.strip(), _marks(attendee), name(lock, 80), back])
    )


def _role_counts(night: Night) -> str:
    """How many play each role, since a paragraph of names has no room for each player's."""
    players = night.next_problem.players
    return "  ".join(
        f"{role.emoji}\xa0{role.name}\xa0{sum(role.name in player.roles for player in players)}".strip()
        for role in night.game.roles
        if night.game.has_roles
    )


def _marks(attendee: Attendee) -> str:
    ready = {True: "✅", False: "⏳", None: ""}[attendee.ready]
    return "⭐" * attendee.must_play + "🔒" * bool(attendee.lock_team or attendee.lock_role) + ready


def _pairs(night: Night) -> list[str]:
    return [
        f"{name(night.attendees[a].name)} {word} {name(night.attendees[b].name)}"
        for pairs, word in ((night.together, "with"), (night.apart, "against"))
        for a, b in pairs
        if a in night.attendees and b in night.attendees
    ]


def _controls(night: Night, volunteers: list[Item], games: int) -> list[list[Item]]:
    lobby_id = night.lobby_id
    return [
        [automation.ready(lobby_id).button("I'm ready", ButtonStyle.success, emoji="✅")]
        if night.ready_until
        else [],
        volunteers,
        [*queue_buttons(lobby_id), *[ask_roles(lobby_id).button("My roles")] * night.game.has_roles],
        [
            teams.balance(lobby_id).button("Balance", ButtonStyle.primary),
            start(lobby_id).button("Draft"),
            hosting.offer_players(lobby_id).button("Add players"),
        ],
        [
            *[teams.offer_games(lobby_id, games).button(f"Play {games} games")] * bool(games),
            *[subscribe(lobby_id).button("Ping me", emoji="🔔")] * bool(night.options.ping_when_short),
            host_menu_button(lobby_id),
        ],
    ]
