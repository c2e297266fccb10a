"""A question stays pending until Apprise has brought its alert to a webhook."""

import asyncio

from features.base import Feature
from harness.waiting import eventually
from harness.webhook import Webhook

# More than ten alerts in a minute would become a summary.
_GAP_SECONDS = 5


class Alerts(Feature):
    name = "alerts"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.asked, self.posts = [], []

    async def set_up(self, deployment):
        await deployment.add_person("Alerted")
        self.program = await deployment.add_token("alerts", to=["Alerted"])
        webhook = await deployment.enter_async_context(Webhook())
        self.posts = webhook.posts["hook"]
        await deployment.services["realtime"][0].cli("channel", "add", webhook.url(), "--person", "Alerted")

    async def once(self, words):
        self.asked.append(id_ := await self.program.ask(words))
        await eventually(lambda: self._has_come(id_), timeout=3600, pause=0.2)
        await self.program.ending(words, id_, cancel=True)
        await asyncio.sleep(_GAP_SECONDS)

    def _has_come(self, question_id):
        return any(question_id in post["message"] for post in self.posts)

    def faults(self, final, trail):
        return {"alerts lost": [id_ for id_ in self.asked if not self._has_come(id_)]}
