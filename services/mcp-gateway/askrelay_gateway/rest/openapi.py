"""The OpenAPI document of /v1. Requests take their schemas from the tools, and replies from `views/`."""

from askrelay_core import __version__, limits, views
from askrelay_core.schemas import Schema, schemas_of
from askrelay_gateway.tools.catalog import TOOLS
from askrelay_gateway.tools.schemas import kind_arguments

_REF = "#/components/schemas/{model}"

_TEXT: Schema = {"type": "string"}
_UUID: Schema = {"type": "string", "format": "uuid"}
# Without the second keyword, openapi-typescript makes a type that only `{}` fits.
_ANY_OBJECT: Schema = {"type": "object", "additionalProperties": True}


def _named(name: str) -> Schema:
    return {"$ref": _REF.format(model=name)}


def _json(description: str, schema: Schema) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _parameter(name: str, place: str, description: str, schema: Schema = _TEXT) -> Schema:
    return {"name": name, "in": place, "required": place == "path", "description": description, "schema": schema}


def _operation(name: str, summary: str, responses: Schema, *parameters: Schema, body: Schema | None = None) -> Schema:
    refusal = _json("A refusal. 429 and 503 are worth another try, with the same Idempotency-Key.", _named("Error"))
    operation = {
        "operationId": name,
        "summary": summary,
        "parameters": list(parameters),
        "responses": responses | {"default": refusal},
    }
    return operation | ({"requestBody": {"required": True, **_json(summary, body)}} if body else {})


_ASK = TOOLS["ask_user"].input_schema["properties"]
_COMMON_ARGUMENTS = {name: _ASK[name] for name in ("context", "key", "to", "priority", "attachments")} | {
    "timeoutMs": {
        "type": "integer",
        "minimum": limits.MIN_TIMEOUT_MS,
        "maximum": limits.MAX_TIMEOUT_MS,
        "description": "How long the person has, in milliseconds: 24 hours by default.",
    },
    "patienceMs": {
        "type": "integer",
        "minimum": limits.MIN_TIMEOUT_MS,
        "maximum": limits.MAX_TIMEOUT_MS,
        "description": "Cancel the question once no request has waited for it for this long.",
    },
    "metadata": {
        **_ANY_OBJECT,
        "description": "Your own data, up to 4 KB. It comes back with the question, and people never see it.",
    },
}
_APPROVERS = {
    "approvers": {
        "type": "integer",
        "minimum": 1,
        "maximum": limits.APPROVERS,
        "description": "For a yesno, a confirm or an approval: how many different people must say yes. "
        "If the token needs more, its number counts.",
    }
}
_TOOL_CALL = {
    "type": "object",
    "description": "The tool call that is to be approved.",
    "properties": {"toolName": _TEXT, "input": _ANY_OBJECT, "toolUseId": _TEXT},
    "required": ["toolName", "input"],
    "additionalProperties": False,
}
_SESSION_RULES = {
    "type": "array",
    "items": _TEXT,
    "maxItems": limits.OPTIONS,
    "description": "What your program will allow without asking again if the answer has `forSession`.",
}
_FORM = TOOLS["AskUserQuestion"].input_schema

_HOOK_EVENT = {
    "type": "object",
    "properties": {
        "hook_event_name": _TEXT | {"examples": ["Notification", "PermissionRequest"]},
        "session_id": _TEXT,
        "cwd": _TEXT,
        "tool_name": _TEXT,
        "tool_input": _ANY_OBJECT,
        "tool_digest": _TEXT | {"description": "After a tool has run, askrelay's hook sends this in place of both."},
        "permission_suggestions": {"type": "array", "items": _ANY_OBJECT},
        "message": _TEXT,
        "title": _TEXT,
        "notification_type": _TEXT,
        "stop_hook_active": {"type": "boolean"},
        "last_assistant_message": _TEXT,
        "in_background": {"type": "boolean", "description": "The host is not waiting for this follow-up."},
        "block_limit": {"type": "integer", "description": "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP, if that is set."},
    },
    "required": ["hook_event_name"],
}

_SECONDS: Schema = {"type": "number", "minimum": 0}
_ID = _parameter("id", "path", "The question's id.", _UUID)
_SENDER = (
    _parameter("agent", "query", "The name on the card. With none, the token's."),
    _parameter("Idempotency-Key", "header", "The same request again with the same value stores nothing new."),
)
_THE_QUESTION = _json("The question. Only the status `answered` carries an answer.", _named("Question"))
# Without these links, a tool that guesses them takes a form's `questions` for a page of questions.
_BY_ITS_ID = {name: {"operationId": name, "parameters": {"id": "$response.body#/id"}} for name in ("read", "cancel")}

_TO_THE_FILE = {"links": {"download": {"operationId": "download", "parameters": {"id": "$response.body#/id"}}}}
_BYTES: Schema = {"schema": {"type": "string", "format": "binary"}}

_PATHS = {
    "/v1/questions": {
        "post": _operation(
            "ask",
            "Ask a question or a form, or ask for an approval",
            {"201": _THE_QUESTION | {"links": _BY_ITS_ID}},
            *_SENDER,
            body={"anyOf": [_named("Ask"), _named("Form"), _named("Approval")]},
        ),
        "get": _operation(
            "list",
            "List this token's questions, newest first. That does not count as receiving their endings",
            {"200": _json("A page. Go on until `next` is null.", _named("QuestionPage"))},
            _parameter("status", "query", "By default, pending.", _TEXT | {"enum": ["pending", "settled"]}),
            _parameter("limit", "query", "By default, 50.", {"type": "integer", "minimum": 1, "maximum": limits.PAGE}),
            _parameter("cursor", "query", "The last page's `next`.", _TEXT | {"pattern": "^[0-9]{0,16}$"}),
        ),
    },
    "/v1/questions/{id}": {
        "get": _operation(
            "read",
            "Read a question, as soon as it ends, a person replies on its card, or the wait runs out",
            {"200": _THE_QUESTION},
            _ID,
            _parameter("wait", "query", "Seconds to wait for the ending. Nothing is sent meanwhile.", _SECONDS),
        ),
        "delete": _operation("cancel", "Cancel a question, unless it has ended", {"200": _THE_QUESTION}, _ID),
    },
    "/v1/notices": {
        "post": _operation(
            "notify",
            "Tell a person something",
            {"201": _json("It is stored.", _named("NoticeReceipt"))},
            *_SENDER,
            body=TOOLS["notify_human"].input_schema,
        )
    },
    "/v1/files": {
        "post": _operation(
            "upload",
            "Upload a file, to give its id in `attachments`",
            {
                "201": _json("It is stored, and is erased unless it is attached within a day.", _named("Attachment"))
                | _TO_THE_FILE
            },
            _parameter("name", "query", "The name that people see."),
        )
        | {"requestBody": {"description": "The file: 25 MB at most.", "content": {"application/octet-stream": _BYTES}}}
    },
    "/v1/files/{id}": {
        "get": _operation(
            "download",
            "Read a file that this token uploaded, or that a person attached for it",
            {"200": {"description": "The file, with the type that its content has.", "content": {"*/*": _BYTES}}},
            _parameter("id", "path", "The file's id.", _UUID),
        )
    },
    "/v1/messages": {
        "get": _operation(
            "collectMessages",
            "Collect what people have written to this agent",
            {"200": _json("The oldest messages that wait. One may come twice.", _named("MessageList"))},
            _parameter("agent", "query", "The agent's name. With none, the token's."),
            _parameter("wait", "query", "Seconds to wait for a message. Nothing is sent meanwhile.", _SECONDS),
            _parameter("about", "query", "A question's id, to add the replies on its card.", _UUID),
            _parameter("Idempotency-Key", "header", "The same value again gives the same messages again."),
        )
    },
    "/v1/hooks/claude-code": {
        "post": _operation(
            "claudeCodeHook",
            "Serve one of Claude Code's hook events",
            {"200": _json("The hook's output. An empty object is no decision.", _ANY_OBJECT)},
            *_SENDER,
            _parameter("hold", "query", "The hook's timeout. An approval expires 10 s before it.", _SECONDS),
            _parameter("follow_up", "query", "With 1, a turn's last words become a card.", _TEXT),
            body=_HOOK_EVENT,
        )
    },
}

_ENDED = {"type": {"const": "question.ended"}, "timestamp": _TEXT | {"format": "date-time"}, "data": _named("Question")}
_SIGNED = {
    "webhook-id": "The same for each try of one ending.",
    "webhook-timestamp": "When this try was signed, in seconds since 1970.",
    "webhook-signature": "As Standard Webhooks defines it.",
}
_CALLBACK = {
    "operationId": "questionEnded",
    "summary": "What a token's callback is sent, at least once, when one of its questions ends",
    "security": [],
    "parameters": [_parameter(name, "header", meaning) | {"required": True} for name, meaning in _SIGNED.items()],
    "requestBody": _json("The ending.", {"type": "object", "properties": _ENDED, "required": list(_ENDED)})
    | {"required": True},
    "responses": {"2XX": {"description": "Received. After any other reply, it is sent again."}},
}


def document() -> Schema:
    schemas = schemas_of(
        views.QuestionPage,
        views.WithMetadata,
        views.Replayed,
        views.Ignored,
        views.NoticeReceipt,
        views.WithReplies,
        views.MessageList,
        views.Error,
        ref=_REF,
    )
    for only_on_v1 in ("WithMetadata", "WithReplies", "Replayed", "Ignored"):
        schemas["Question"]["properties"] |= schemas.pop(only_on_v1)["properties"]
    schemas["Ask"] = {
        "type": "object",
        "properties": {"question": _ASK["question"], **kind_arguments(), **_COMMON_ARGUMENTS, **_APPROVERS},
        "required": ["question"],
    }
    # A tool's listing cannot have a union, but this document can.
    schemas["Ask"]["properties"]["schema"] = _ASK["schema"] | _ANY_OBJECT | {"type": ["object", "string"]}
    schemas["Form"] = _FORM | {"properties": _FORM["properties"] | _COMMON_ARGUMENTS}
    schemas["Approval"] = {
        "type": "object",
        "properties": {"permission": _TOOL_CALL, "sessionRules": _SESSION_RULES, **_COMMON_ARGUMENTS, **_APPROVERS},
        "required": ["permission"],
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "askrelay", "version": __version__, "description": "Put a question to a person, and wait."},
        "security": [{"token": []}],
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}, "schemas": schemas},
        "paths": _PATHS,
        "webhooks": {"question.ended": {"post": _CALLBACK}},
    }
