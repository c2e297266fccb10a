"""The test suite itself: a hang ends, and says where it stood."""

import subprocess
import sys
from pathlib import Path

import pytest

from harness.processes import environment
from harness.waiting import eventually
from system.test_serve import is_alive

SETTINGS = """[pytest]
timeout = 30
asyncio_mode = auto
asyncio_default_fixture_loop_scope = session
asyncio_default_test_loop_scope = session
"""
SHARED = """
import asyncio, sys, threading, time
import pytest
from harness.processes import Process

async def wait_for_nothing():
    await asyncio.Event().wait()
"""
# The watchdog comes a quarter of the timeout after pytest-timeout, which must have had its turn on a busy machine too.
IN_THE_TEST = """
ended = []

@pytest.mark.timeout(8)
async def test_hangs():
    try:
        await wait_for_nothing()
    finally:
        ended.append(True)

async def test_next():
    await asyncio.sleep(0)
    assert ended
"""
# The setup, the test and its report must all end within the timeout.
IN_THE_TEARDOWN_OF_A_FAILURE = """
@pytest.fixture
async def server(tmp_path):
    server = Process(["sh", "-c", "echo I am $$; exec sleep 60"], tmp_path / "log")
    server.spawn()
    yield
    await wait_for_nothing()

@pytest.mark.timeout(4)
async def test_fails(server):
    assert False

def test_next():
    pass
"""
AFTER_A_SWALLOWED_TIMEOUT = """
@pytest.mark.timeout(2)
async def test_hangs():
    asyncio.get_running_loop().call_soon(time.sleep, 60)
    await wait_for_nothing()
"""
AT_THE_EXIT = """
def wait_for_nothing_in_a_thread():
    time.sleep(60)

def test_leaves_a_thread(request):
    request.session.add_marker(pytest.mark.timeout(1))
    threading.Thread(target=wait_for_nothing_in_a_thread).start()
"""


def failed_run(folder, tests, *flags):
    (folder / "pytest.ini").write_text(SETTINGS)
    (folder / "test_it.py").write_text(SHARED + tests)
    command = [sys.executable, "-m", "pytest", "-p", "harness.watchdog", "--basetemp", folder / "tmp", *flags]
    env = environment(PYTHONPATH=Path(__file__).parents[1])
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=50)
    assert done.returncode == 1, done
    return done.stdout + done.stderr


def test_a_timeout_shows_what_the_test_awaited_and_ends_it(tmp_path):
    output = failed_run(tmp_path, IN_THE_TEST)
    assert "in wait_for_nothing" in output
    assert "1 failed, 1 passed" in output


async def test_a_teardown_that_hangs_after_a_failure_shows_its_place_and_its_logs_and_leaves_no_process(tmp_path):
    output = failed_run(tmp_path, IN_THE_TEARDOWN_OF_A_FAILURE, "--numprocesses", "1")
    pid = int((tmp_path / "tmp/popen-gw0/test_fails0/log").read_text().split()[-1])

    for words in ("The teardown of test_it.py::test_fails has hung", "in server", "in wait_for_nothing"):
        assert words in output
    assert f"I am {pid}" in output
    assert (output.count("has hung"), "1 passed" in output) == (1, True), output
    await eventually(lambda: not is_alive(pid))


@pytest.mark.parametrize(
    ("tests", "step"),
    [(AFTER_A_SWALLOWED_TIMEOUT, "test_it.py::test_hangs"), (AT_THE_EXIT, "The end of the run")],
    ids=["after a swallowed timeout", "at the exit"],
)
def test_a_hang_that_pytest_timeout_misses_ends_the_run(tmp_path, tests, step):
    output = failed_run(tmp_path, tests)
    assert f"{step} has hung" in output
    assert "in wait_for_nothing" in output
