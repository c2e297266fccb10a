"""The services log through structlog and the bridge through `logging`, and a reader sees one form."""

import json
import re
import subprocess
import sys

import pytest

PROGRAM = """
import logging, sys, structlog
from askrelay_core.logs import configure_logs
sys.stderr.isatty = lambda: {on_terminal}
configure_logs()
structlog.get_logger().warning('100% "é"\\n', cause="C")
sys.stderr.write("\\0")
logging.getLogger("any").warning('100% "é"\\n', extra={{"cause": "C"}})
"""


@pytest.mark.parametrize("on_terminal", [False, True])
def test_a_line_of_logging_has_the_form_of_structlogs(on_terminal):
    program = PROGRAM.format(on_terminal=on_terminal)
    written = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr
    undated, times = re.subn(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME", written)
    structlogs, loggings = undated.split("\0")
    assert (loggings, times) == (structlogs, 2)
    assert on_terminal or json.loads(loggings)["event"] == '100% "é"\n'
