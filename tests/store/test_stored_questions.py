"""What the store keeps of each kind of question, byte for byte as commit 657f878 wrote it.

Replicas of that commit read these bodies during a rolling upgrade, and a `key` from before the upgrade leads back
to its question only if the fingerprint is the same. stored_questions.json holds what that commit's `Asking.ask`
sent to the store for these asks. It must never be written again from newer code.
"""

import json
import re
from pathlib import Path

import pytest

from askrelay_core.identity import SAMPLE_TOKEN, Agent
from askrelay_core.questions.model import Ask
from askrelay_core.questions.validate import read_ask, read_form_ask
from askrelay_gateway.approvals.hook_events import HookEvent

ID = "3f2b8c1e-5d4a-4e7b-9c60-1a2b3c4d5e6f"
AGENT = Agent(SAMPLE_TOKEN, "shop", "claude-code")
ITEM = {
    "question": "Auth?",
    "header": "Auth",
    "multiSelect": True,
    "options": [{"label": "OAuth", "description": "SSO", "preview": "GET /"}, {"label": "Senha", "description": ""}],
}
RULE = {"type": "addRules", "behavior": "allow", "rules": [{"toolName": "Bash", "ruleContent": "ls:*"}]}


def asked(**arguments):
    return read_ask({"question": 'Olá, "mundo"?\n🙂', **arguments}, 60_000).content


def approval(command, *suggestions):
    event = {"hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_use_id": "toolu_01"}
    tool_input = {"command": command, "timeout": 1e16}
    return HookEvent(event | {"tool_input": tool_input, "permission_suggestions": list(suggestions)}).content()


CONTENTS = {
    "text": asked(),
    "text with a long context": asked(context="é" * 2049),
    "yesno": asked(type="yesno", context="Why."),
    "multiple_choice": asked(options=["a", "b"]),
    "scale": asked(type="scale"),
    "confirm": asked(type="confirm"),
    "form": read_form_ask({"questions": [ITEM]}).content,
    "permission": approval("ls"),
    "permission with session rules": approval("ls", RULE),
    "permission with a long input": approval("x" * 4096, RULE),
}
RELEASED = json.loads(Path(__file__).with_name("stored_questions.json").read_text("utf-8"))


@pytest.mark.parametrize("case", RELEASED)
async def test_the_body_and_the_fingerprint_are_those_of_the_release(raw_store, case):
    async with raw_store.store() as store:
        await store.asking.ask(ID, Ask(CONTENTS[case], 60_000, key="k"), AGENT, None)
    stored = raw_store.redis.hgetall(raw_store.key("question", ID))
    if case == "permission with a long input":
        # These two fields have been added since. The release passes them on without reading them.
        stored["body"], added = re.subn(r',"gist":"x{200}…"|,"digest":"[\w-]{32}"', "", stored["body"])
        assert added == 2
    assert {name: stored.get(name) for name in ("body", "bulk", "fingerprint")} == RELEASED[case]
