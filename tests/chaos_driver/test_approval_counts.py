"""The counts of hooks and of `permission_prompt` are 0 for a true history, and count what is wrong with a false one."""

from collections import Counter

import pytest

from features.approvals import REFUSED
from features.hooks import Hooks
from features.prompts import Prompts
from kinds import ALLOW, DENY
from ledger import Ledger

SHOWN = {"command": "go"}
AS_SHOWN, EDITED = ALLOW | {"updatedInput": SHOWN}, ALLOW | {"updatedInput": {"command": "stay"}}


def card(answer=None, status="answered", words="tool"):
    return {"status": status, "answer": answer, "words": words}


@pytest.mark.parametrize("feature", [Hooks, Prompts])
@pytest.mark.parametrize(
    ("cards", "calls", "expected"),
    [
        ([card(ALLOW), card(status="declined")], [AS_SHOWN, REFUSED], None),
        ([card(EDITED)], [EDITED], None),
        ([card(DENY)], [REFUSED], None),
        ([card(ALLOW), card(status="expired")], [None, None, None], None),
        ([], [AS_SHOWN], "allowed by nobody"),
        ([card(DENY)], [AS_SHOWN], "allowed by nobody"),
        ([card(status="declined")], [AS_SHOWN], "allowed by nobody"),
        ([card(status="expired")], [AS_SHOWN], "allowed by nobody"),
        ([card(status="cancelled")], [AS_SHOWN], "allowed by nobody"),
        ([card(EDITED)], [AS_SHOWN], "allowed by nobody"),
        ([card(ALLOW)], [EDITED], "allowed by nobody"),
        ([card(ALLOW)], [AS_SHOWN, AS_SHOWN], "allowed by nobody"),
        ([card(ALLOW)], [AS_SHOWN | {"updatedPermissions": ["a rule"]}], "allowed by nobody"),
        ([card(ALLOW, words="other")], [AS_SHOWN], "allowed by nobody"),
        ([card(ALLOW)], [REFUSED], "denied by nobody"),
        ([card(status="expired")], [REFUSED], "denied by nobody"),
        ([card(ALLOW), card(status="cancelled")], [AS_SHOWN], "shown twice"),
        ([card(status="pending")], [None], "left pending"),
    ],
)
def test_what_a_host_was_told_is_compared_with_its_cards(feature, cards, calls, expected):
    checked = feature(1, Ledger())
    final = {str(number): each | {"token": feature.name} for number, each in enumerate(cards)}
    checked.inputs, checked.calls = dict.fromkeys(final, SHOWN), Counter(tool=len(calls), other=1)
    checked.decisions = [("tool", decision) for decision in calls if decision]
    counted = [name for name, items in checked.faults(final, []).items() if items]
    assert counted == ([f"{feature.name} {expected}"] if expected else [])
