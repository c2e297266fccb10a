"""A chain that each of the owner's questions is on, and whether each of its steps was taken exactly once."""

from collections import Counter

CHAIN = ("second", "third")


async def set_up_chain(admin):
    for name in CHAIN:
        await admin.admin("POST", "people", {"name": name})
    await admin.chain("owner", *CHAIN, after="1s")


def steps_of(question):
    """An agent's outcome has no route."""
    return [(question["id"], *move["to"]) for move in question.get("route", ()) if move["kind"] == "escalation"]


def reached_the_end(question):
    return len(steps_of(question)) >= len(CHAIN)


def escalation_faults(final, shown, trail):
    """A step is owed if its question is still pending, if anyone was shown it, or if either record has it.

    A question that ended sooner owes none, since a step may rightly be late while the store is away.
    """
    routed = Counter(step for question in final.values() for step in steps_of(question))
    audited = Counter((record["id"], *record["to"]) for record in trail if record["event"] == "escalated")
    waiting = [id_ for id_, question in final.items() if question["status"] == "pending" and "owner" in question["to"]]
    due = {(id_, name) for id_ in waiting for name in CHAIN}
    return {
        "escalated twice": [id_ for (id_, _), count in (routed | audited).items() if count > 1],
        "escalations missed": [id_ for id_, _ in {*due, *shown, *routed, *audited} - set(routed & audited)],
    }
