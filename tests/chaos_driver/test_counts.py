"""Each of the chaos driver's counts is 0 for a true history, and counts what is wrong with a false one."""

import asyncio
import os
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import pytest

from crowd import crowd_faults
from evidence import evidence_for
from faults import Faults
from features import Alerts, Approvers, Backups, Files, Grants, Guard, HandOvers, Notices, PersonalTokens, SignOn
from harness.processes import environment
from kinds import ALLOW, DENY
from ledger import Ledger, ending
from long import summary_of, totals_of
from wire import Unexpected


def question(id_="a", status="answered", answer="yes", **more):
    return {"id": id_, "status": status, "answer": answer, "words": "answer 1", "route": [], **more}


def counted(counts):
    return {name: items for name, items in counts.items() if items}


@pytest.fixture
def ledger():
    """An agent has asked, and has got the answer that a person gave."""
    ledger = Ledger()
    with ledger.following("answer", "http") as words:
        ledger.sent.add(("a", ending("answered", "yes")))
        ledger.acknowledged.add(("a", ending("answered", "yes")))
        ledger.received(words, "a", question())
    return ledger


@pytest.mark.parametrize(
    ("final", "expected"),
    [
        ([question()], {}),
        ([], {"questions lost": ["a"], "answers lost": ["a"]}),
        ([question(status="pending", answer=None)], {"answers lost": ["a"]}),
        ([question(answer="no")], {"answers lost": ["a"], "answers that nobody gave": ["a"], "ended twice": ["a"]}),
        ([question(), question("b", "pending")], {"asked twice": ["a", "b"]}),
        ([question(words="answer 2")], {"wrong agent": ["a"]}),
    ],
)
def test_the_ledger_compares_the_store_with_what_was_told(ledger, final, expected):
    assert counted(ledger.faults({each["id"]: each for each in final})) == expected


def test_work_that_does_not_finish_is_counted(ledger):
    with ledger.following("answer", "http"):
        raise Unexpected("500")
    with ledger.following("decline", "http"):
        counts = counted(ledger.faults({"a": question()}))
    assert (counts.pop("waiters stuck"), len(counts.pop("unexpected replies")), counts) == (["decline 3"], 1, {})


async def test_a_long_wait_ends_the_faults_after_one_of_each_kind(ledger, tmp_path):
    store = SimpleNamespace(network=None, nodes=[], sentinels=[])
    faults = Faults(1, store, None, {"gateway": []}, ledger, 50_000, 950, tmp_path / "faults.log")
    with ledger.following("answer", "http") as words:
        rounds = asyncio.create_task(faults._rounds(("a", "b"), lambda *_: asyncio.sleep(0), share=0.1, pause=(0, 0)))
        await asyncio.sleep(0.05)
        assert not faults.done
        ledger.under_way[words] -= 200
        await rounds
    assert faults.done == {"a": 1, "b": 1}
    assert ledger.slowest["http"] >= 200


@pytest.mark.parametrize(("words", "expected"), [("cancel 1", []), ("answer 1", ["a"])])
def test_a_question_that_was_withdrawn_from_a_waiting_agent_is_counted(words, expected):
    final = {"a": question(status="cancelled", words=words, token="crowd")}
    assert crowd_faults(final) == {"withdrawn unasked": expected}


def approved(*people):
    return {"a": question(answer=True, approvals=[{"person": name} for name in people])}


MOVED, HANDED, RUN = {"a": question(route=["a move"])}, {"id": "a", "event": "handed_over"}, {"command": "go"}
ALLOWED, EDITED = {"a": question(answer=ALLOW)}, {"a": question(answer=ALLOW | {"updatedInput": {}})}
ONE_YES = "ended by one person's yes"


@pytest.mark.parametrize(
    ("feature", "seen", "final", "trail", "expected"),
    [
        (Approvers, {"after_a_yes": [("a", 1, "pending"), ("a", 2, "answered")]}, approved("Ana", "Bo"), [], None),
        (Approvers, {"after_a_yes": [("a", 1, "answered")]}, approved("Ana", "Bo"), [], ONE_YES),
        (Approvers, {"after_a_yes": [("a", 2, "answered")]}, approved("Ana", "Ana"), [], ONE_YES),
        (Approvers, {"after_a_yes": [("a", 2, "pending")]}, {}, [], "yeses lost"),
        (HandOvers, {"handed": {"a": [404, 200]}}, MOVED, [HANDED], None),
        (HandOvers, {"handed": {"a": [200, 404]}}, MOVED, [HANDED], "hand-overs lost"),
        (HandOvers, {"handed": {"a": [404, 200]}}, MOVED, [], "hand-overs lost"),
        (HandOvers, {"handed": {"a": [404, 200]}}, MOVED, [HANDED] * 2, "handed over twice"),
        (Notices, {"accepted": {"n"}, "listed": Counter(n=1)}, {}, [], None),
        (Notices, {"accepted": {"n"}}, {}, [], "notices lost"),
        (Notices, {"accepted": {"n"}, "listed": Counter(n=2)}, {}, [], "notices doubled"),
        (Files, {"uploaded": {"f": b"1"}, "downloaded": [("f", b"1")]}, {}, [], None),
        (Files, {"uploaded": {"f": b"1"}, "downloaded": [("f", b"1"), ("f", b"2")]}, {}, [], "files lost or damaged"),
        (Guard, {"inputs": {"a": RUN}, "runs": [RUN]}, ALLOWED, [], None),
        (Guard, {"inputs": {"a": RUN}, "runs": [RUN, RUN]}, ALLOWED, [], "tools run twice on one allow"),
        (Guard, {"inputs": {"a": RUN}, "runs": [RUN]}, EDITED, [], "tools run without an allow"),
        (Guard, {"inputs": {"a": RUN}, "runs": [RUN]}, {"a": question(answer=DENY)}, [], "tools run without an allow"),
        (Alerts, {"asked": ["id-1"], "posts": [{"message": "/#/q/id-1"}]}, {}, [], None),
        (Alerts, {"asked": ["id-1"], "posts": [{"message": "/#/q/id-2"}]}, {}, [], "alerts lost"),
        (PersonalTokens, {"uses": [("t", True, True), ("t", False, False)]}, {}, [], None),
        (PersonalTokens, {"uses": [("t", True, False)]}, {}, [], "personal tokens lost"),
        (PersonalTokens, {"uses": [("t", False, True)]}, {}, [], "personal tokens that outlived their end"),
        (Grants, {"uses": [("g", True, False)]}, {}, [], "grants lost"),
        (Grants, {"uses": [("g", False, True)]}, {}, [], "grants that outlived their end"),
        (SignOn, {"uses": [("s", True, False)]}, {}, [], "sign-ins lost"),
        (SignOn, {"uses": [("s", False, True)]}, {}, [], "sign-ins that outlived their end"),
        (Backups, {"began_at": 1}, {}, [], None),
        (Backups, {"began_at": 1e12, "restored": {"a": question()}}, {}, [], None),
        (Backups, {"began_at": 1e12}, {}, [], "missing from the backup"),
        (Backups, {"began_at": 1e12, "restored": {"a": question(status="pending")}}, {}, [], "missing from the backup"),
    ],
)
def test_a_feature_counts_what_went_wrong(ledger, feature, seen, final, trail, expected):
    checked = feature(1, ledger)
    vars(checked).update(seen)
    assert [*counted(checked.faults(final, trail))] == ([expected] if expected else [])


def test_the_evidence_has_who_was_told_and_the_faults_of_that_time(ledger):
    [at] = ledger.told["a"].values()
    shifts = {"before": -60, "during": -1, "after": 60}.items()
    timeline = [{"fault": name, "from": at + shift, "until": at + shift + 2, "load": 1} for name, shift in shifts]
    [example] = evidence_for(ledger.faults({}), ledger, {}, timeline)["examples"]["answers lost"]
    assert example["told"][0].endswith("""agent: ('answered', '"yes"')""")
    assert [line.split()[3] for line in example["faults"]] == ["during,"]


def test_only_clean_runs_add_to_the_totals():
    clean = {"seed": 1, "commit": "abc", "passed": True, "questions": 10, "faults": {"stall_primary": 2}}
    results = [clean, clean, clean | {"seed": 3, "passed": False, "counts": {"answers lost": 1, "asked twice": 0}}]
    assert totals_of(results) == (20, {"stall_primary": 4})
    assert summary_of(results).endswith("1 runs failed\n  seed 3 at abc: FAILED, {'answers lost': 1}")


def test_the_watchdog_shows_where_a_task_hangs():
    program = """
import asyncio, watching
async def stubborn(): await asyncio.Future()
async def main():
    watching.Watchdog().allow(0.1, "The teardown")
    await stubborn()
asyncio.run(main())"""
    env = environment(PYTHONPATH=os.pathsep.join(sys.path))
    run = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True, timeout=60)
    assert run.returncode == 1
    assert "The teardown has hung for 0.1 s" in run.stderr
    assert "in stubborn" in run.stderr
