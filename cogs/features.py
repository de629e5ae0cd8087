"""All that the bot loads."""

from discord.ext import commands

import cogs.draft.manage
import cogs.draft.picks
import cogs.draft.roles
import cogs.draft.start
import cogs.event.hosting
import cogs.event.notices
import cogs.event.panel
import cogs.event.planning
import cogs.event.signing_up
import cogs.live.bots
import cogs.live.follow
import cogs.live.kick_off
import cogs.live.stacking
import cogs.live.subs
import cogs.lobby.closing
import cogs.lobby.hosting
import cogs.match.alternative
import cogs.match.automation
import cogs.match.corrections
import cogs.match.maps
import cogs.match.results
import cogs.match.teams
import cogs.match.voice
import cogs.match.why
import cogs.panels.host_menu
import cogs.panels.painters
import cogs.panels.summary
import cogs.profile.claim
import cogs.profile.delete
import cogs.profile.editor
import cogs.profile.ratings
import cogs.queue.buttons
import cogs.queue.duo
import cogs.queue.idle
import cogs.queue.pings
import cogs.queue.roles
import cogs.queue.signup
import cogs.queue.voice
import cogs.roster.bans
import cogs.roster.browse
import cogs.roster.claims
import cogs.roster.files
import cogs.roster.players
import cogs.setup.data
import cogs.setup.rank_roles
import cogs.setup.weights
import cogs.stats.history
import cogs.stats.leaderboard
import cogs.stats.report
import cogs.stats.seasons
import cogs.sync.link
import cogs.sync.review
import cogs.tournament.editing
import cogs.tournament.painters
import cogs.tournament.preview
import cogs.tournament.rulings
import cogs.tournament.standings
import cogs.ui.common
import cogs.ui.context
from cogs.draft.cog import DraftCog
from cogs.event.cog import EventCog
from cogs.help import HelpCog
from cogs.live.cog import LiveCog
from cogs.lobby.cog import LobbyCog
from cogs.match.cog import MatchCog, TeamsCog
from cogs.profile.cog import ProfileCog
from cogs.queue.cog import QueueCog
from cogs.roster.cog import RosterCog
from cogs.setup.cog import SetupCog
from cogs.stats.cog import SeasonCog, StatsCog
from cogs.sync.cog import SyncCog
from cogs.tournament.cog import TournamentCog

COGS: tuple[type[commands.Cog], ...] = (
    HelpCog,
    QueueCog,
    LobbyCog,
    TeamsCog,
    MatchCog,
    DraftCog,
    LiveCog,
    TournamentCog,
    StatsCog,
    SeasonCog,
    ProfileCog,
    RosterCog,
    SetupCog,
    SyncCog,
    EventCog,
)

# The modules that declare buttons, timers and panels.
HANDLERS = (
    *(cogs.draft.manage, cogs.draft.picks, cogs.draft.roles, cogs.draft.start),
    *(cogs.event.hosting, cogs.event.notices, cogs.event.panel, cogs.event.planning),
    cogs.event.signing_up,
    *(cogs.live.bots, cogs.live.follow, cogs.live.kick_off, cogs.live.stacking),
    cogs.live.subs,
    *(cogs.lobby.closing, cogs.lobby.hosting),
    *(cogs.match.alternative, cogs.match.automation, cogs.match.corrections, cogs.match.maps),
    *(cogs.match.results, cogs.match.teams, cogs.match.voice, cogs.match.why),
    *(cogs.panels.host_menu, cogs.panels.painters, cogs.panels.summary),
    *(cogs.profile.claim, cogs.profile.delete, cogs.profile.editor, cogs.profile.ratings),
    *(cogs.queue.buttons, cogs.queue.duo, cogs.queue.idle, cogs.queue.pings),
    *(cogs.queue.roles, cogs.queue.signup, cogs.queue.voice),
    *(cogs.roster.bans, cogs.roster.browse, cogs.roster.claims, cogs.roster.files),
    cogs.roster.players,
    *(cogs.setup.data, cogs.setup.rank_roles, cogs.setup.weights),
    *(cogs.stats.history, cogs.stats.leaderboard, cogs.stats.report, cogs.stats.seasons),
    *(cogs.sync.link, cogs.sync.review),
    *(cogs.tournament.editing, cogs.tournament.painters, cogs.tournament.preview, cogs.tournament.rulings),
    cogs.tournament.standings,
    *(cogs.ui.common, cogs.ui.context),
)
