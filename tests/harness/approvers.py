"""A team whose questions need a yes from two people."""

from dataclasses import dataclass

from harness.people import Person
from harness.rest import RestAgent

ALLOW, DENY = {"behavior": "allow"}, {"behavior": "deny"}
DEPLOY = {"toolName": "Bash", "input": {"command": "deploy --all", "timeout": 60}}
CANARY = {"command": "deploy --canary", "timeout": 60}


def edited(tool_input):
    return ALLOW | {"updatedInput": tool_input}


def who_said_yes(question):
    return [yes["person"] for yes in question["approvals"]]


@dataclass
class Ops:
    """The group `ops` has Ana, Bo and Cy. The owner is the admin, and is not in it."""

    owner: Person
    ana: Person
    bo: Person
    cy: Person
    secret: str
    # Its token, `deploys`, needs two approvers and may ask only `ops`.
    program: RestAgent

    @classmethod
    async def make(cls, owner, server):
        people = [await owner.add(name, "ops") for name in ("Ana", "Bo", "Cy")]
        secret = (await owner.admin("POST", "tokens", {"name": "deploys", "to": ["ops"], "approvers": 2}))["token"]
        return cls(owner, *people, secret, RestAgent(server, owner.http, secret))

    async def ask(self, **body):
        """Asks a yes or no, unless `body` has a `permission`. Returns the question's id."""
        usual = {} if "permission" in body else {"question": "Deploy?", "type": "yesno"}
        return (await self.program.ask(**usual | body))["id"]

    async def as_its_token_sees(self, question_id):
        return (await self.program.request("GET", f"questions/{question_id}")).body

    async def let_it_ask(self, *names):
        await self.owner.admin("PATCH", "tokens", {"to": names}, name="deploys")

    async def trail_of(self, question_id):
        return [record for record in await self.owner.audit() if record["id"] == question_id]
