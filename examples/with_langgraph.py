"""A LangGraph agent that stops at each refund, and that askrelay's callback resumes. See docs/frameworks.md.

python with_langgraph.py start ticket-1 "Refund order A-17 in full. It cost 40 euros."    # asks, and exits
python with_langgraph.py listen 8000                                                      # takes the callbacks
"""

import hashlib
import os
import sqlite3
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from askrelay_client import Client
from filelock import FileLock
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from pydantic import ValidationError
from standardwebhooks import Webhook, WebhookVerificationError


def refund(order: str, euros: int) -> str:
    """Pay a customer back."""
    print(f"Refunding {euros} euros on {order}.", flush=True)
    return f"Refunded {euros} euros on {order}."


askrelay = Client()
agent = create_agent(
    "openai:gpt-6.1-sol",
    tools=[refund],
    middleware=[HumanInTheLoopMiddleware({"refund": True}, interrupt_mode="per_call")],
    checkpointer=SqliteSaver(sqlite3.connect("checkpoints.sqlite", check_same_thread=False)),
)


def config(thread: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread}}


def lock(thread: str) -> FileLock:
    """Lets one run at a time work on a thread, so that two copies of a callback cannot both find its call waiting."""
    return FileLock(f"locks/{hashlib.sha256(thread.encode()).hexdigest()}")


def waiting_calls(thread: str) -> dict[str, Any]:
    """Returns the tool calls that the saved checkpoint has no decision for, by their interrupt's id."""
    tasks = agent.get_state(config(thread)).tasks
    return {each.id: each.value for task in tasks if task.result is None for each in task.interrupts}


def advance(thread: str, step: Any, asked_at: str | None = None) -> None:
    """Runs until the agent finishes or stops. It asks only then, so that no callback comes before its checkpoint."""
    result = agent.invoke(step, config(thread), durability="sync")
    calls, checkpoint = waiting_calls(thread), agent.get_state(config(thread)).config["configurable"]["checkpoint_id"]
    # Calls that stopped together were asked together. If one has just expired, asking again would make a new card.
    if checkpoint != asked_at:
        for interrupt, call in calls.items():
            place = {"thread": thread, "checkpoint": checkpoint, "interrupt": interrupt}
            # With a key, asking again leads to the same card.
            askrelay.submit_approval(call["name"], call["args"], key=interrupt, metadata={"langgraph": place})
    print(f"{thread}: {'waiting for a person' if calls else result['messages'][-1].text}", flush=True)


def decision(question: dict[str, Any]) -> dict[str, Any]:
    note = question["note"] or ""
    if question["status"] != "answered":
        return {"type": "reject", "message": f"Not approved: the question was {question['status']}. {note}"}
    if question["answer"]["behavior"] != "allow":
        return {"type": "reject", "message": f"A person denied this. {note}"}
    if (edited := question["answer"].get("updatedInput")) is not None:
        return {"type": "edit", "edited_action": {"name": question["permission"]["toolName"], "args": edited}}
    return {"type": "approve"}


def start(thread: str, prompt: str) -> None:
    with lock(thread):
        is_under_way = agent.get_state(config(thread)).tasks
        advance(thread, None if is_under_way else {"messages": [("user", prompt)]})


def resume(question: dict[str, Any], thread: str, checkpoint: str, interrupt: str) -> HTTPStatus:
    with lock(thread):
        state = agent.get_state(config(thread))
        if not state.values:
            return HTTPStatus.SERVICE_UNAVAILABLE  # The checkpoint is not here yet, so have askrelay call again.
        if interrupt in waiting_calls(thread):
            try:
                advance(thread, Command(resume={interrupt: decision(question)}), checkpoint)
            except ValidationError as error:
                refusal = {"type": "reject", "message": f"A person's edit does not fit the tool. {error}"}
                advance(thread, Command(resume={interrupt: refusal}), checkpoint)
        elif state.tasks:
            # The callback is a repeat. This finishes what a failure may have cut short.
            advance(thread, None, checkpoint)
    return HTTPStatus.NO_CONTENT


class Callbacks(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        """Replies once the work is saved. After an exception there is no reply, and askrelay calls again."""
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            question = Webhook(os.environ["CALLBACK_SECRET"]).verify(body, dict(self.headers))["data"]
        except WebhookVerificationError:
            return self.send_error(HTTPStatus.UNAUTHORIZED)
        # The token's other questions are posted here too.
        place = question.get("metadata", {}).get("langgraph")
        self.send_response(resume(question, **place) if place else HTTPStatus.NO_CONTENT)
        self.end_headers()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["start", thread, prompt]:
            start(thread, prompt)
        case ["listen", port] if os.environ.get("CALLBACK_SECRET"):
            ThreadingHTTPServer(("127.0.0.1", int(port)), Callbacks).serve_forever()
        case _:
            sys.exit("Give `start THREAD PROMPT`, or `listen PORT` with the callback's secret in CALLBACK_SECRET.")
