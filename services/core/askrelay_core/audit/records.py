"""Turns an entry of the store's audit stream into the record that an export shows."""

import json
from typing import Any

from askrelay_core.clock import rfc3339
from askrelay_core.questions.approvers import approvals_in
from askrelay_core.questions.model import Reason, payload_of

Record = dict[str, Any]

FIELDS = (
    *("at", "event", "via", "person", "device", "deviceName", "token", "agent", "id", "to", "type", "question"),
    *("context", "options", "questions", "permission", "sessionRules", "answer", "note", "reason", "name", "details"),
)
_ASKED = ("agent", "type", "question", "context", "options", "questions", "permission", "sessionRules")
_AS_STORED = ("event", "via", "person", "device", "deviceName", "id", "note", "reason", "name")
_JSON_DETAILS = (
    *("admin", "groups", "afterMs", "graceMs", "skipped", "purged", "hideText", "quietHours"),
    *("questionCount", "noticeCount", "approvers"),
)
_TEXT_DETAILS = (
    "invitedBy",
    "owner",
    "returnsTo",
    "removedDevice",
    "destination",
    "channel",
    "label",
    "endedBefore",
    "messageId",
    "writtenOn",
)
_NOT_BY_THE_AGENT = (None, Reason.TOKEN_REVOKED, Reason.SERVER_STOPPED)


def record_from(entry_id: str, stored: dict[str, str]) -> Record:
    """Returns a record with every one of FIELDS, in that order, and None in those that do not apply."""
    if "via" not in stored:
        stored = _with_actor(stored)
    found: Record = {name: stored.get(name) for name in _AS_STORED}
    body, bulk, reply = (json.loads(stored.get(part) or "{}") for part in ("body", "bulk", "reply"))
    # Only these columns are read from what was asked, so an agent's field can never pass for the actor or the answer.
    found |= {name: value for name, value in (body | bulk).items() if name in _ASKED} | reply
    agent = found.get("agent") or {}
    details = {name: json.loads(stored[name]) for name in _JSON_DETAILS if name in stored}
    details |= {name: stored[name] for name in _TEXT_DETAILS if name in stored}
    # The columns are fixed, so a kind's field that has no column of its own goes here.
    details |= {name: value for name, value in payload_of(body | bulk).items() if name not in _ASKED}
    details |= {name: body[name] for name in ("priority", "approvers") if name in body}
    if "approvals" in reply:
        details["approvals"] = list(approvals_in(reply))
    details |= {
        name: part[name] for name, part in (("attachments", body), ("answerAttachments", reply)) if name in part
    }
    if "until" in stored:
        details["until"] = rfc3339(int(stored["until"]))
    found |= {
        "at": rfc3339(int(entry_id.partition("-")[0])),
        "token": agent.get("tokenName"),
        "agent": agent.get("name"),
        "to": json.loads(stored.get("to", "null")),
        "details": details or None,
    }
    return {name: found.get(name) for name in FIELDS}


def _with_actor(old: dict[str, str]) -> dict[str, str]:
    """Upgrades an entry from a version of askrelay that did not record the actor. No new kind of actor goes here."""
    if "device" in old:
        return old | {"via": "device", "person": old.get("person") or old["answeredBy"]}
    by_agent = old["event"] == "asked" or old.get("reason") not in _NOT_BY_THE_AGENT
    return old | {"via": "token" if by_agent else "server"}
