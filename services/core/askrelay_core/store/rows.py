"""Questions, notices and devices as the store keeps them. Users' text is JSON that Lua never opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json, to_json

from askrelay_core import limits, views
from askrelay_core.clock import rfc3339
from askrelay_core.identity import Agent, Device
from askrelay_core.questions.approvers import approvals_in
from askrelay_core.questions.kinds import kind_of
from askrelay_core.questions.model import (
    Content,
    Lacks,
    Notice,
    Presence,
    Question,
    attachments_field,
    payload_of,
    priority_field,
)
from askrelay_core.store.packed import Parts

QUESTION_FIELDS = (
    *("id", "status", "version", "body", "to", "createdAt", "expiresAt"),
    *("idleSince", "settledAt", "collectedAt", "reply", "answeredBy", "reason", "fixed", "route", "threadVersion"),
    *("metadata", "approvals", "edit"),
)
NOTICE_FIELDS = ("id", "body", "createdAt", "about", "threadVersion")
ANSWER_BUCKET_SECONDS = (5, 15, 30, 60, 120, 300, 900, 1800, 3600, 14_400, 86_400)
DEVICE_FIELDS = ("id", "name", "createdAt", "seenAt", "hideText", "subscribedAt", "lastPush")


@dataclass(frozen=True, slots=True)
class DeviceRecord:
    id: str
    name: str
    created_at: int
    seen_at: int
    hide_text: bool
    subscribed: bool
    last_push: views.LastPush | None

    def view(self, viewer: Device) -> views.Device:
        return {
            "id": self.id,
            "name": self.name,
            "current": self.id == viewer.id,
            "createdAt": rfc3339(self.created_at),
            "seenAt": rfc3339(self.seen_at),
            "hideText": self.hide_text,
            "subscribed": self.subscribed,
            "lastPush": self.last_push,
        }


def encode(value: object) -> str:
    return to_json(value).decode()


def as_dict(flat: Sequence[str]) -> dict[str, str]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


def question_body(question_id: str, content: Content, agent: Agent) -> tuple[str, str | None]:
    """Returns the body, which every reader gets, and the bulk: large fields that only a single read adds."""
    body: dict[str, Any] = {
        "type": content.type,
        "question": content.question,
        "context": content.context,
        "truncated": False,
        # Replicas of the first release read these two from every body.
        "options": None,
        "questions": None,
        "agent": agent.card(),
        "agentTag": agent.tag or question_id[:4],
        **content.payload,
        **priority_field(content.priority),
        **attachments_field(content.attachments),
    }
    if content.approvers > 1:
        body["approvers"] = content.approvers
    shortened = kind_of(content.type).shortened(content.payload, _is_large)
    if content.context and len(content.context.encode()) > limits.LISTED_BYTES:
        shortened = {"context": None, **shortened}
    if not shortened:
        return encode(body), None
    shortened |= kind_of(content.type).digest_fields(body | shortened, content)
    shortened["truncated"] = True
    return encode(body | shortened), encode({name: body[name] for name in shortened})


def audit_gist(content: Content, agent: views.Agent) -> str:
    """Returns the short form of a body, for the audit trail's entries before the ending."""
    gist = {"type": content.type, "question": content.question, "agent": agent}
    return encode(gist if content.approvers == 1 else gist | {"approvers": content.approvers})


def fingerprint_parts(content: Content, key: str | None) -> list[Any]:
    """Returns what must be the same in two asks for them to count as one question.

    Fingerprints are stored, so the first release's fields keep their places, and `sessionRules` stays out. Every
    other field of the payload follows by name, unless it is null, so that a kind can gain an optional field.
    The priority stays out, as the timeout does: it changes nothing of what the person decides.
    """
    rest = {name: value for name, value in content.payload.items() if value is not None and name != "sessionRules"}
    parts = [content.type, content.question, content.context, rest.pop("options", None), rest.pop("questions", None)]
    parts.append(key)
    if "permission" in rest:
        parts.append(rest.pop("permission"))
    if content.approvers > 1:
        rest["approvers"] = content.approvers
    return parts + sorted(rest.items())


def content_from(body: dict[str, Any]) -> Content:
    priority, attachments = body.get("priority", "normal"), tuple(body.get("attachments", ()))
    return Content(
        body["type"],
        body["question"],
        body["context"],
        payload_of(body),
        priority,
        attachments,
        body.get("approvers", 1),
    )


def _is_large(value: object) -> bool:
    return len(to_json(value)) > limits.LISTED_BYTES


def question_from(row: Sequence[Any], bulk: str | None = None) -> Question:
    stored = dict(zip(QUESTION_FIELDS, row, strict=True))
    parts, archived = Parts.stored(stored["body"], stored["reply"], stored["route"], bulk)
    body, reply = parts.body | parts.bulk if bulk else parts.body, parts.reply
    if stored["approvals"]:
        # An ending moves these two into the reply.
        reply = {"approvals": from_json(stored["approvals"]), "edit": from_json(stored["edit"] or "null")}
    return Question(
        id=stored["id"],
        status=stored["status"],
        version=int(stored["version"]),
        content=content_from(body),
        truncated=body["truncated"] or archived is not None,
        agent=body["agent"],
        agent_tag=body["agentTag"],
        to=from_json(stored["to"]),
        created_at=int(stored["createdAt"]),
        expires_at=int(stored["expiresAt"]),
        idle_since=_number(stored["idleSince"]),
        settled_at=_number(stored["settledAt"]),
        collected_at=_number(stored["collectedAt"]),
        answer=reply.get("answer"),
        note=reply.get("note"),
        answered_by=stored["answeredBy"],
        reason=stored["reason"],
        extendable=not stored["fixed"],
        route=tuple(map(_route_step, parts.route)) if parts.route else (),
        archived=archived,
        answer_attachments=tuple(reply.get("answerAttachments", ())),
        thread_version=_number(stored["threadVersion"]),
        metadata=from_json(stored["metadata"]) if stored["metadata"] else None,
        approvals=approvals_in(reply),
        edit=_edit_in(reply),
    )


def presence_from(question_id: str, row: Sequence[Any]) -> Presence:
    return Presence(question_id, *map(_number, row))


def with_parts(question: Question, parts: Parts) -> Question:
    """Returns an archived question with the texts of its object. It stays archived if those lack the bulk."""
    body = parts.body | parts.bulk
    archived = question.archived if body["truncated"] else None
    return question._replace(
        content=content_from(body),
        truncated=body["truncated"],
        answer=parts.reply.get("answer"),
        note=parts.reply.get("note"),
        approvals=approvals_in(parts.reply),
        edit=_edit_in(parts.reply),
        route=tuple(map(_route_step, parts.route)),
        archived=archived and archived._replace(lacks=Lacks.BULK),
    )


def _edit_in(reply: dict[str, Any]) -> views.Edit | None:
    if not (edit := reply.get("edit")):
        return None
    return views.Edit(person=edit["person"], at=rfc3339(edit["at"]), version=edit["version"], input=edit["input"])


def _route_step(stored: dict[str, Any]) -> views.RouteStep:
    at = rfc3339(int(stored["at"]))
    return views.RouteStep(kind=stored["kind"], at=at, by=stored.get("by"), to=stored["to"], note=stored.get("note"))


def notice_from(row: Sequence[Any]) -> Notice:
    notice_id, body, created_at, about, thread_version = row
    fields = from_json(body)
    priority, attachments = fields.get("priority", "normal"), tuple(fields.get("attachments", ()))
    return Notice(
        notice_id,
        fields["message"],
        fields["agent"],
        int(created_at),
        priority,
        fields.get("object"),
        attachments=attachments,
        about=about,
        thread_version=_number(thread_version),
    )


def device_from(row: Sequence[Any]) -> DeviceRecord:
    device_id, name, created_at, seen_at, hide_text, subscribed_at, last_push = row
    last = last_push_from(from_json(last_push)) if last_push else None
    return DeviceRecord(device_id, name, int(created_at), int(seen_at), hide_text == "1", bool(subscribed_at), last)


def last_push_from(stored: dict[str, Any]) -> views.LastPush:
    return {
        "at": rfc3339(int(stored["at"])),
        "result": stored["result"],
        "status": _number(stored.get("status")),
        "reason": stored.get("reason"),
    }


def _number(text: str | None) -> int | None:
    return None if text is None else int(text)
