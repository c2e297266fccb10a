"""A network on loopback whose links can be cut. A server is on it if its clients connect to its front."""

import itertools
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from harness.processes import free_port


class Client(NamedTuple):
    """A party that only connects to others."""

    pid: int | None


THIS_PROCESS, EVERY_CLIENT = Client(os.getpid()), Client(None)


class Front(NamedTuple):
    port: int

    @property
    def url(self):
        return f"http://localhost:{self.port}"


class Network:
    def __enter__(self):
        # -P keeps this folder, whose modules have the names of libraries, off the path.
        command = [sys.executable, "-P", Path(__file__).with_name("network_proxy.py")]
        self.proxy = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._fronts, self._numbers = {}, itertools.count()
        return self

    def __exit__(self, *_):
        self.proxy.kill()
        self.proxy.communicate()

    def front(self, server):
        """Returns the address that leads to `server.port` through this network."""
        if server not in self._fronts:
            self._fronts[server] = Front(free_port())
            self._order("listen", self._fronts[server].port, server.port)
        return self._fronts[server]

    @contextmanager
    def cut(self, side, other_side, *, one_way=False, resets=False):
        """Lets nothing pass between two lists of processes, or with `one_way` nothing from the first to the second.

        Sockets stay open, and new ones connect and hear nothing. Afterwards what was sent arrives late, as TCP would
        send it again. With `resets` it is lost, and those connections break. Cuts may overlap.
        """
        number = next(self._numbers)
        rules = self._rules(side, other_side) + ([] if one_way else self._rules(other_side, side))
        assert rules, "None of these has a front."
        self._order("cut", number, rules)
        try:
            yield
        finally:
            self._order("heal", number, resets)

    def _rules(self, senders, receivers):
        return [
            (client.pid, self._fronts[server].port, direction)
            for sender, receiver in itertools.product(senders, receivers)
            for client, server, direction in ((sender, receiver, "requests"), (receiver, sender, "replies"))
            if server in self._fronts
        ]

    def _order(self, *order):
        print(json.dumps(order), file=self.proxy.stdin, flush=True)
        assert self.proxy.stdout.readline(), "The network's proxy has ended."
