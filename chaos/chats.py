"""A person on Telegram and one on Slack, who answer each question and then try to answer it otherwise."""

import asyncio
import itertools
import json
import random
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, suppress

from harness.slack import Slack
from harness.telegram import Telegram
from harness.waiting import eventually

FIRST, SECOND = "First", "Second"
# More would be a flood, which becomes a summary and a pause.
ASKERS_FOR_EACH = 5
# A killed worker's edit is taken over after 20 s.
EDIT_SECONDS = 45


class Chats(AsyncExitStack):
    async def __aenter__(self):
        # No limit on a chat's rate, so that many answers are on their way when a fault comes.
        self.services = [await self.enter_async_context(service(burst=10**6)) for service in (Telegram, Slack)]
        self.settings = {name: value for service in self.services for name, value in service.settings.items()}
        self.answered, self._numbers = Counter(), itertools.count()
        # By each question's words: the message whose first answer was acknowledged, and what the agent then got.
        self._asked, self._acknowledged, self._collected = set(), {}, {}
        return self

    async def link(self, admin, server):
        self.users = []
        for service in self.services:
            await admin.admin("POST", "people", {"name": service.NAME})
            await eventually(lambda service=service: service.listeners)
            printed = await server.cli("channel", "add", service.NAME, "--person", service.NAME, "--json")
            self.users.append(await service.user(service.NAME).link(json.loads(printed.stdout)["code"]))

    def askers(self, agent, more_wanted):
        return [self._ask_on(agent, user, more_wanted) for user in self.users for _ in range(ASKERS_FOR_EACH)]

    async def _ask_on(self, agent, user, more_wanted):
        while more_wanted():
            number = next(self._numbers)
            words, options = f"chat question {number}.", {"options": [FIRST, SECOND]} if number % 2 else {}
            self._asked.add(words)
            asked = await agent._call(
                "ask_user", question=words, key=words, to=user.name, timeoutMs=3_600_000, wait=False, **options
            )
            message = await self._message(user, words)
            first, second = (self._way_to_answer(user, message, answer) for answer in (FIRST, SECOND))
            # A message comes only while all is well, so an answer given at once would seldom meet a fault.
            await asyncio.sleep(random.Random(number).uniform(0, 4))
            await self._until_acknowledged(first)
            self._acknowledged[words] = message
            await self._until_acknowledged(second)
            while (outcome := await agent._call("wait_for_answer", id=asked["id"]))["status"] == "pending":
                pass
            self._collected[words] = outcome["answer"]
            self.answered[user.name] += 1

    async def _message(self, user, words):
        """Waits for a question's message. If a summary has taken its place, asks for what is behind that."""
        seen = len(user.messages)

        def find():
            nonlocal seen
            for summary in (message for message in user.messages[seen:] if "Show questions" in message.buttons):
                user.press(summary, summary.buttons["Show questions"])
            seen = len(user.messages)
            return next((message for message in reversed(user.messages) if words in message.text), None)

        return await eventually(find, timeout=3600, pause=0.1)

    def _way_to_answer(self, user, message, answer):
        data = message.buttons.get(answer)
        return lambda: user.press(message, data) if data else user.write(answer, message)

    async def _until_acknowledged(self, answer):
        """Does it again only when Slack says that it has failed, as a person would."""
        while True:
            delivery = answer()
            await eventually(lambda d=delivery: d.is_acknowledged or d.has_failed, timeout=3600, pause=0.1)
            if delivery.is_acknowledged:
                return

    async def faults(self, services, records):
        """An answer is lost if the service was told that it had been taken, and the agent or the trail has another."""
        with suppress(AssertionError):
            await eventually(lambda: all(message.edits for message in self._acknowledged.values()), EDIT_SECONDS)
        trail = defaultdict(list)
        for record in records:
            if record["event"] == "answered":
                trail[record["question"]].append((record["answer"], record["via"] == record["person"]))
        logs = "".join(process.output for process in services)
        return {
            "chat answers lost": [
                words
                for words in self._acknowledged
                if (FIRST, True) not in trail[words] or self._collected.get(words, FIRST) != FIRST
            ],
            "chat answers applied twice": [words for words in self._asked if len(trail[words]) > 1],
            "chat questions stuck": [*self._asked - self._collected.keys()],
            "chat messages not edited": [words for words, message in self._acknowledged.items() if not message.edits],
            "bot tokens logged": [each.NAME for each in self.services for secret in each.SECRETS if secret in logs],
        }
