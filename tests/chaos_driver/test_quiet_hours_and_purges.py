"""The counts for quiet hours and for purges are 0 for a true history, and count what is wrong with a false one."""

import math
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from features.purges import Purges
from features.quiet_hours import Night, QuietHours
from ledger import Ledger
from wire import Reply

DURING, LOST = "pushes during quiet hours", "pushes lost after quiet hours"
ASKED, ANSWERED = (
    {"id": "a", "event": event, "question": None, "context": None, "answer": None} for event in ("asked", "answered")
)
IN_THE_TRAIL = {"audit text that outlived a purge": ["a"]}


def counted(feature, trail=()):
    return {name: items for name, items in feature.faults({}, trail).items() if items}


@pytest.mark.parametrize(
    ("pushes", "ended_at", "expected"),
    [
        ({21: "a", 22: "b"}, 20, {}),
        ({5: "earlier", 21: "summary"}, 20, {}),
        ({}, math.inf, {}),
        ({15: "a", 21: "b"}, 20, {DURING: ["a"]}),
        ({15: "summary"}, math.inf, {DURING: ["summary"]}),
        ({21: "a"}, 20, {LOST: ["b"]}),
        ({5: "summary"}, 20, {LOST: ["a", "b"]}),
    ],
)
def test_a_push_is_owed_after_quiet_hours_and_not_during_them(pushes, ended_at, expected):
    quiet = QuietHours(1, Ledger())
    pushes = [SimpleNamespace(at=at, notification={"tag": tag}) for at, tag in pushes.items()]
    quiet.nights.append(Night(pushes, 10, ["a", "b"], ended_at))
    assert counted(quiet) == expected


@pytest.mark.parametrize(
    ("status", "trail", "error", "expected"),
    [
        (404, [ASKED, ANSWERED, ASKED | {"id": "another's", "question": "Kept?"}], None, {}),
        (200, [ASKED, ANSWERED], None, {"questions that outlived a purge": ["a"]}),
        (404, [ASKED | {"question": "Secret?"}, ANSWERED], None, IN_THE_TRAIL),
        (404, [ASKED | {"context": b"a digest"}, ANSWERED], None, IN_THE_TRAIL),
        (404, [ASKED, ANSWERED | {"answer": "Secret"}], None, IN_THE_TRAIL),
        (404, [ASKED], None, {"audit records lost in a purge": ["a"]}),
        (404, [ASKED, ANSWERED], "Run it again.", {"purges that could not be finished": ["Run it again."]}),
    ],
)
async def test_a_purge_must_take_the_text_and_leave_the_records(status, trail, error, expected):
    purges = Purges(1, Ledger())
    purges.purged, purges.unfinished, purges.shell = ["a"], "the-next-token", None
    purges.person = SimpleNamespace(request=AsyncMock(return_value=Reply(status)))
    purges.deployment = SimpleNamespace(command=AsyncMock(return_value=error))
    await purges.read_back()
    assert counted(purges, trail) == expected
