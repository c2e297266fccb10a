"""Runs a Python file, and moves its event loop's clock six minutes on at each SIGUSR1.

So a timeout of five minutes fires, and no test has to wait that long. Arguments: the file, and its own arguments.
"""

import runpy
import signal
import sys
import time
from asyncio import base_events

skipped = []
signal.signal(signal.SIGUSR1, lambda *_: skipped.append(360))
base_events.BaseEventLoop.time = lambda _: time.monotonic() + sum(skipped)
# A sleeping loop would not notice the jump.
base_events.MAXIMUM_SELECT_TIMEOUT = 0.25

del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
