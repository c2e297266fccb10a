"""The client's methods, written once as coroutines. `clients` makes Client and AsyncClient from them."""

import json
import os
import time
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from askrelay_client import asking
from askrelay_client.api_connection import ApiConnection
from askrelay_client.attachments import Attachments, saved, uploaded
from askrelay_client.bodies import (
    Kind,
    Schema,
    Seconds,
    approval_fields,
    checked_priority,
    common_fields,
    in_seconds,
    model_in,
    question_fields,
    without_none,
)
from askrelay_client.outcomes import Answer, Json, NoAnswer, Refused, answer_of
from askrelay_client.rules import Priority, file_id_in
from askrelay_client.settings import load_client_settings

PATIENCE_SECONDS = 20
_PAGE = 200


class Calls:
    def __init__(
        self,
        url: str | None,
        token: str | None,
        name: str | None,
        data_dir: str | os.PathLike[str] | None,
        patience: float,
    ) -> None:
        self._settings = load_client_settings(data_dir, url, token)
        self._name, self._patience = name, patience

    async def ask(
        self,
        question: str | None = None,
        *,
        type: Kind | None = None,  # noqa: A002
        options: Sequence[str] = (),
        context: str | None = None,
        timeout: Seconds | None = None,
        key: str | None = None,
        to: str | None = None,
        priority: Priority | None = None,
        attachments: Attachments = None,
        schema: Schema | None = None,
        questions: Sequence[Mapping[str, Any]] | None = None,
        metadata: Mapping[str, Any] | None = None,
        approvers: int | None = None,
    ) -> Answer:
        """Asks, and waits for the answer. Raises NoAnswer if the question is declined, expires or is cancelled.

        `type` is `yesno` unless there are options or a schema. `timeout` is in seconds, and 24 hours if not given.
        A `priority` of `low` gives no alert, and `urgent` may pass the person's quiet hours.
        `attachments` are paths or files' ids. `metadata` comes back with the answer, and people never see it.
        With a flat JSON Schema as `schema` the answer's value is a dict, and with a pydantic model an instance of it.
        `questions` are the items of a form, in place of the question. The value is then a list with a reply for each.
        `approvers` is how many different people must say yes to a `yesno` or a `confirm`. One no ends it.
        An interrupted call withdraws its question, unless it has a `key`: the same call then leads back to it.
        """
        body = question_fields(question, type, options, schema, questions)
        body |= common_fields(context, timeout, key, to, priority, metadata, approvers)
        return _as_instance(await self._ask(body, attachments), schema)

    async def submit(
        self,
        question: str | None = None,
        *,
        type: Kind | None = None,  # noqa: A002
        options: Sequence[str] = (),
        context: str | None = None,
        timeout: Seconds | None = None,
        key: str | None = None,
        to: str | None = None,
        priority: Priority | None = None,
        attachments: Attachments = None,
        schema: Schema | None = None,
        questions: Sequence[Mapping[str, Any]] | None = None,
        metadata: Mapping[str, Any] | None = None,
        approvers: int | None = None,
    ) -> str:
        """Asks as `ask` does, without waiting. Returns the question's id, for `wait` or `cancel`."""
        body = question_fields(question, type, options, schema, questions)
        body |= common_fields(context, timeout, key, to, priority, metadata, approvers)
        return await self._submit(body, attachments)

    async def approve(
        self,
        tool: str,
        input: Mapping[str, Any],  # noqa: A002
        *,
        context: str | None = None,
        timeout: Seconds | None = None,
        key: str | None = None,
        to: str | None = None,
        priority: Priority | None = None,
        attachments: Attachments = None,
        metadata: Mapping[str, Any] | None = None,
        approvers: int | None = None,
    ) -> Answer:
        """Asks whether a tool may run with this input, and waits as `ask` does.

        The Answer is true only for an allow. Run the tool with its `input`, which the person may have edited.
        """
        body = approval_fields(tool, input)
        body |= common_fields(context, timeout, key, to, priority, metadata, approvers)
        return await self._ask(body, attachments)

    async def submit_approval(
        self,
        tool: str,
        input: Mapping[str, Any],  # noqa: A002
        *,
        context: str | None = None,
        timeout: Seconds | None = None,
        key: str | None = None,
        to: str | None = None,
        priority: Priority | None = None,
        attachments: Attachments = None,
        metadata: Mapping[str, Any] | None = None,
        approvers: int | None = None,
    ) -> str:
        """Asks as `approve` does, without waiting. Returns the question's id, which any process can `wait` for."""
        body = approval_fields(tool, input)
        body |= common_fields(context, timeout, key, to, priority, metadata, approvers)
        return await self._submit(body, attachments)

    async def wait(self, question_id: str, *, schema: Schema | None = None) -> Answer:
        """Waits as `ask` does, for any question of this token. An interruption leaves the question standing.

        With the pydantic model that was asked as `schema`, the answer's value is an instance of it.
        """
        async with self._connection_for(question_id) as api:
            question = await api.request("GET", api.question_path, patience=self._patience)
            return _as_instance(answer_of(await asking.wait_for_ending(api, question, self._patience)), schema)

    async def cancel(self, question_id: str) -> Answer | None:
        """Withdraws a question. Returns the answer, if one came first."""
        async with self._connection_for(question_id) as api:
            with suppress(NoAnswer):
                return answer_of(await api.request("DELETE", api.question_path, patience=self._patience))
        return None

    async def list_questions(
        self, status: Literal["pending", "settled"] = "pending", *, limit: int | None = None
    ) -> list[Json]:
        """Returns this token's questions, newest first: all of them, or the first `limit`.

        They are as the HTTP API lists them, with large parts left out. `wait` gives the Answer of one.
        """
        found: list[Json] = []
        query = {"status": status, "limit": str(min(limit or _PAGE, _PAGE))}
        async with ApiConnection(self._settings, self._name) as api:
            while True:
                page = await api.request("GET", "/v1/questions", query=query, patience=self._patience)
                found += page["questions"]
                if page["next"] is None or (limit is not None and len(found) >= limit):
                    return found[:limit]
                query["cursor"] = page["next"]

    async def notify(
        self,
        message: str,
        *,
        to: str | None = None,
        priority: Priority | None = None,
        attachments: Attachments = None,
        about: str | None = None,
    ) -> None:
        """Sends a notice, which needs no answer. With a question's id as `about`, it appears on that card."""
        async with self._connection_about(about) as api:
            body = without_none(message=message, to=to, priority=checked_priority(priority), about=api.question_id)
            body |= await uploaded(api, attachments, self._patience)
            await api.request(
                "POST", "/v1/notices", body=body, idempotency_key=str(uuid.uuid4()), patience=self._patience
            )

    async def messages(self, *, wait: Seconds = 0, about: str | None = None) -> list[Json]:
        """Collects what people have written to this agent, oldest first. A message is never an answer or an approval.

        If there is none, it waits up to `wait` seconds for one. With a question's id as `about`, it also collects the
        replies on that card while it is pending. Each has `id`, `text`, `from`, `about`, `createdAt` and `attachments`.
        """
        ends = time.monotonic() + in_seconds(wait)
        async with self._connection_about(about) as api:
            while True:
                began = time.monotonic()
                reply = await api.request(
                    "GET",
                    "/v1/messages",
                    query=without_none(about=api.question_id),
                    # With the same key, a retry gets the messages of a reply that was lost.
                    idempotency_key=str(uuid.uuid4()),
                    wait=max(0, min(ends - began, asking.WAIT_SECONDS)),
                    patience=max(self._patience, ends - began),
                )
                if reply["messages"] or time.monotonic() >= ends:
                    return list(reply["messages"])
                await asking.pause_after_wait(began)

    async def save(self, attachment: Json | str, to: str | os.PathLike[str] = ".") -> Path:
        """Saves a file of an answer or a message, given as it is listed there or by its id. Returns its path.

        If `to` is a folder or ends in a slash, the file gets a safe form of its own name there, and replaces nothing.
        """
        file_id = file_id_in(str(attachment.get("id") if isinstance(attachment, dict) else attachment))
        if file_id is None:
            raise Refused(f"{attachment!r} is neither one attachment nor a file's id.", "invalid")
        async with ApiConnection(self._settings, self._name) as api:
            return await saved(api, file_id, to, self._patience)

    async def _ask(self, body: Json, attachments: Attachments) -> Answer:
        async with ApiConnection(self._settings, self._name) as api:
            body |= await uploaded(api, attachments, self._patience)
            return answer_of(await asking.ask_and_wait(api, body, self._patience))

    async def _submit(self, body: Json, attachments: Attachments) -> str:
        async with ApiConnection(self._settings, self._name) as api:
            body |= await uploaded(api, attachments, self._patience)
            return str((await asking.post(api, body, str(uuid.uuid4()), self._patience))["id"])

    def _connection_about(self, question_id: str | None) -> ApiConnection:
        return ApiConnection(self._settings, self._name) if question_id is None else self._connection_for(question_id)

    def _connection_for(self, question_id: str) -> ApiConnection:
        try:
            return ApiConnection(self._settings, self._name, str(uuid.UUID(str(question_id).strip().strip("\"'`"))))
        except ValueError:
            raise Refused(f"{question_id!r} is not a question's id, which is a UUID.", "invalid") from None


def _as_instance(answer: Answer, schema: Schema | None) -> Answer:
    model = model_in(schema)
    if model is None:
        return answer
    try:
        # A strict model takes a date as a string only from JSON.
        return replace(answer, value=model.model_validate_json(json.dumps(answer.value)))
    except ValueError as error:
        message = f"{model.__name__} refuses the answer. `wait` with no schema returns it as it is. {error}"
        raise Refused(message, "invalid", answer.id) from error
