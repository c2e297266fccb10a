"""A person turns quiet hours on, is asked once or twice, and turns them off. The questions wait for their push."""

import asyncio
import itertools
import math
import time
from dataclasses import dataclass

from features.base import Feature
from wire import Caller

# A change whose outcome was unknown can still arrive when a cut heals, and would end a person's next quiet hours.
# So people take turns, and each has about two minutes between two of theirs.
_PEOPLE, _GAP_SECONDS = 20, 4
_PATH, _OFF, _HOUR = "/api/quiet-hours", {"from": None}, 3600


@dataclass
class Night:
    """It lasts from the reply that turned the hours on until the first request to turn them off."""

    pushes: list
    began_at: float
    questions: list
    ended_at: float = math.inf

    def disturbances(self):
        return [push.notification["tag"] for push in self.pushes if self.began_at < push.at < self.ended_at]

    def not_pushed(self):
        tags = {push.notification["tag"] for push in self.pushes if push.at > self.began_at}
        return [id_ for id_ in self.questions if not tags & {id_, "summary"}]


class QuietHours(Feature):
    name = "quiet hours"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.nights = []

    async def set_up(self, deployment):
        self.turns = itertools.cycle([await self._add(deployment, f"Sleeper{number}") for number in range(_PEOPLE)])

    async def _add(self, deployment, name):
        # Unlike a Person, they never give up on a request, which could then be carried out after their next one.
        person = Caller(deployment.realtime, (await deployment.add_person(name)).headers)
        key = (await person.expect(200, "GET", "/api/vapid-public-key")).body["publicKey"]
        phone = deployment.push_service.subscriber(key)
        await person.expect(201, "POST", "/api/push/subscribe", phone.json)
        return person, phone, await deployment.add_token(name, to=[name])

    async def once(self, words):
        person, phone, program = next(self.turns)
        start, end = (time.strftime("%H:%M", time.gmtime(time.time() + shift)) for shift in (-_HOUR, _HOUR))
        hours = {"from": start, "until": end, "timeZone": "UTC"}
        if may_come_late := (await person.once("PUT", _PATH, hours)).status != 200:
            await person.expect(200, "PUT", _PATH, hours)
        self.nights.append(night := Night(phone.pushes, time.time(), []))
        # One that was held back comes as itself, and two as a summary.
        texts = [f"{words}.{number}" for number in range(self.dice.randint(1, 2))]
        for text in texts:
            night.questions.append(await program.ask(text, timeoutMs=_HOUR * 1000))
        # A push is due after 2 s, so the hours end before, as or after a worker holds it back.
        await self.linger(8)
        night.ended_at = time.time()
        await person.expect(200, "PUT", _PATH, _OFF)
        while night.not_pushed():
            await asyncio.sleep(1)
            if may_come_late:
                await person.expect(200, "PUT", _PATH, _OFF)
        for text, id_ in zip(texts, night.questions, strict=True):
            await program.ending(text, id_, cancel=True)
        await asyncio.sleep(_GAP_SECONDS)

    def faults(self, final, trail):
        over = [night for night in self.nights if night.ended_at < math.inf]
        return {
            "pushes during quiet hours": [tag for night in self.nights for tag in night.disturbances()],
            "pushes lost after quiet hours": [id_ for night in over for id_ in night.not_pushed()],
        }
