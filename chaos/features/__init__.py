"""Features that the crowd does not use. Each goes through its own steps, again and again, and has its own counts."""

from features.alerts import Alerts
from features.approvers import Approvers
from features.backups import Backups
from features.files import Files
from features.grants import Grants
from features.guard import Guard
from features.handovers import HandOvers
from features.hooks import Hooks
from features.notices import Notices
from features.prompts import Prompts
from features.purges import Purges
from features.quiet_hours import QuietHours
from features.sign_on import SignOn
from features.tokens import PersonalTokens

FEATURES = (Approvers, HandOvers, Notices, Files, Guard, Alerts, PersonalTokens, Grants, SignOn, Backups)
# Only a long run adds these, which keeps the short one light enough for the tests.
LONG_FEATURES = (Hooks, Prompts, QuietHours, Purges)
