"""For what a run has counted: who was told what, and which faults were under way."""

from datetime import UTC, datetime

_EXAMPLES = 20
# A write can be lost to a fault that begins after it, or that had only just ended.
_NEAR_SECONDS = 3


def clock(seconds):
    """As in the services' logs."""
    return seconds and datetime.fromtimestamp(seconds, UTC).strftime("%H:%M:%S.%f")[:-3]


def evidence_for(counts, ledger, final, timeline):
    ids = {question["words"]: id_ for id_, question in final.items()}

    def explain(item):
        id_ = ids.get(item, item)
        told = sorted((at, who, ending or "pending") for (who, ending), at in ledger.told.get(id_, {}).items())
        times = [at for at, who, _ in told if who != "store"] + [ledger.under_way.get(item, 0)]
        return {
            "what": item,
            "in the store": final.get(id_),
            "sent": [ending for sent_id, ending in ledger.sent if sent_id == id_],
            "told": [f"{clock(at)} {who}: {ending}" for at, who, ending in told],
            "faults": [line_for(fault) for fault in timeline if any(_is_near(fault, at) for at in times)],
        }

    found = {name: items for name, items in counts.items() if items}
    return {
        "examples": {name: [explain(item) for item in items[:_EXAMPLES]] for name, items in found.items()},
        "all": found,
    }


def _is_near(fault, at):
    return fault["from"] - _NEAR_SECONDS <= at <= (fault["until"] or at) + _NEAR_SECONDS


def line_for(fault):
    return f"{clock(fault['from'])} to {clock(fault['until'])} {fault['fault']}, with {fault['load']} under way"
