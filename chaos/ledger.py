"""What the clients were told, and what of that turned out to be untrue.

Every check in the driver returns its counts by name. Each is a list of what it counts, mostly questions' ids.
"""

import json
import time
from collections import Counter, defaultdict
from contextlib import contextmanager

from escalations import steps_of
from wire import Unexpected

_encode = json.JSONEncoder(sort_keys=True).encode


def ending(status, answer=None):
    return status, _encode(answer)


def ending_of(question):
    return None if question["status"] == "pending" else ending(question["status"], question["answer"])


class Ledger:
    def __init__(self):
        self.started, self.finished = 0, Counter()
        # When each piece of work that is under way began, by its words.
        self.under_way = {}
        # The most seconds that a piece of work has taken, by its path.
        self.slowest = Counter()
        # For each question that anyone was shown: when each (who, ending) was first told. Pending is the ending None.
        self.told = defaultdict(dict)
        # Each (id, ending) that a person has sent, and those that askrelay has said it took.
        self.sent, self.acknowledged = set(), set()
        # The words with which an agent asked, by the id that it got.
        self.words = {}
        self.vanished, self.misdelivered, self.unexpected = set(), [], []
        # The words of questions for which a second card is no fault.
        self.may_repeat = set()
        self.owed_a_push = {}
        self.steps_shown = set()

    @contextmanager
    def following(self, fate, path):
        """Gives new words. Work that is cancelled before it is done stays under way, and counts as stuck."""
        self.started += 1
        words = f"{fate} {self.started}"
        self.under_way[words] = time.time()
        with self.noting_the_unexpected():
            yield words
            self.finished[path] += 1
        self.slowest[path] = max(self.slowest[path], round(time.time() - self.under_way.pop(words)))

    def longest_wait(self):
        """The seconds for which the oldest piece of work has been under way."""
        now = time.time()
        return now - next(iter(self.under_way.values()), now)

    @contextmanager
    def noting_the_unexpected(self):
        try:
            yield
        except Unexpected as error:
            self.unexpected.append(f"at {time.time():.1f}, {error}")
            print("Unexpected:", self.unexpected[-1], flush=True)

    def saw(self, question, who="agent"):
        if question.get("route"):
            self.steps_shown.update(steps_of(question))
        self.told[question["id"]].setdefault((who, ending_of(question)), time.time())

    def received(self, words, question_id, outcome):
        """An agent that asked with `words` and waited for `question_id` has got `outcome`."""
        if outcome["id"] != question_id or self.words.setdefault(question_id, words) != words:
            self.misdelivered.append(outcome["id"])
        self.saw(outcome)

    def endings(self, question_id, before=float("inf")):
        return {told for (_, told), at in self.told.get(question_id, {}).items() if told and at < before}

    def not_pushed(self, phone):
        """A summary covers all that was asked before it."""
        last_summary = max((push.at for push in phone.pushes if push.notification["tag"] == "summary"), default=0)
        return [id_ for id_, at in self.owed_a_push.items() if at > last_summary and id_ not in phone.tags]

    def faults(self, final):
        """`final` holds every question that the store has at the end, by id."""
        for question in final.values():
            self.saw(question, "store")
        kept = {(id_, ending_of(question)) for id_, question in final.items()}
        replies = {(id_, told) for id_, told in kept if told and told[0] in ("answered", "declined")}
        cards = Counter(question["words"] for question in final.values() if question["words"] not in self.may_repeat)
        others = [id_ for id_, words in self.words.items() if id_ in final and final[id_]["words"] != words]
        return {
            "questions lost": [*(self.told.keys() - final.keys()) | self.vanished],
            "answers lost": [id_ for id_, _ in self.acknowledged - kept],
            "answers that nobody gave": [id_ for id_, _ in replies - self.sent],
            "asked twice": [id_ for id_, question in final.items() if cards[question["words"]] > 1],
            "ended twice": [id_ for id_ in self.told if len(self.endings(id_)) > 1],
            "wrong agent": self.misdelivered + others,
            "waiters stuck": [*self.under_way],
            "unexpected replies": self.unexpected,
        }
