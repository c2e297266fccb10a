"""What the driver watches beside askrelay's replies: each process's CPU time, and whether it hangs itself."""

import asyncio
import os
import threading
from collections import Counter
from contextlib import suppress

import psutil

from harness.watchdog import give_up


class CpuTimes:
    """Reads them once a second, so a process that is killed loses at most that much."""

    def __init__(self, deployment):
        self.deployment, self._seconds = deployment, {}

    async def run(self):
        while True:
            self._read()
            await asyncio.sleep(1)

    def by_job(self):
        self._read()
        totals = Counter()
        for (name, _), seconds in self._seconds.items():
            totals[name] += seconds
        return {name: round(seconds) for name, seconds in totals.most_common()}

    def _read(self):
        for name, pid in [("driver", os.getpid()), *((name, each.pid) for name, each in self.deployment.processes)]:
            with suppress(psutil.Error):
                times = psutil.Process(pid).cpu_times()
                # Redis forks to rewrite its file.
                forks = times.children_user + times.children_system if name == "redis" else 0
                self._seconds[name, pid] = times.user + times.system + forks


class Watchdog:
    """If a step overruns, prints where each task and thread is, kills the servers and exits. The loop may be stuck."""

    _timer = None

    def allow(self, seconds, step):
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(seconds, give_up, (step, seconds))
        self._timer.daemon = True
        self._timer.start()
