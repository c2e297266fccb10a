"""A pytest plugin with which no hang lasts for ever, and a failure shows where the test and its servers stood.

pytest-timeout fails a test that runs out of time, but that is not enough. It stops its timer at a test's first failure,
so the teardown has no limit. It raises once, and an event loop swallows what is raised in a callback or in another
task. And its traceback shows only the event loop, not what the test was awaiting.
"""

import asyncio
import faulthandler
import gc
import os
import sys
import threading
import traceback
from contextlib import contextmanager, suppress

import psutil
import pytest
import pytest_timeout

from harness.logs import new_in_logs, skip_what_is_logged

# A step gets a quarter more than its test's timeout, so that pytest-timeout comes first where it can.
_GRACE = 1.25

_stderr = sys.stderr


def _tasks():
    # `asyncio.all_tasks` needs the loop, which pytest-asyncio keeps to itself.
    return [each for each in gc.get_objects() if issubclass(type(each), asyncio.Task) and not each.done()]


def _frames(awaited):
    """Follows a chain of awaits to its end. A task's own `get_stack` gives only the first frame."""
    while awaited is not None:
        if type(awaited).__name__ in ("async_generator_asend", "async_generator_athrow"):
            # This is a step of a fixture or a context manager, and has no attribute that leads to its generator.
            awaited = gc.get_referents(awaited)[0]
        if frame := getattr(awaited, "cr_frame", None) or getattr(awaited, "ag_frame", None):
            yield frame, frame.f_lineno
        awaited = getattr(awaited, "cr_await", None) or getattr(awaited, "ag_await", None)


def _where_tasks_wait():
    stacks = {"".join(traceback.StackSummary.extract(_frames(task.get_coro())).format()) for task in _tasks()}
    return "\n".join(f"A task waits at:\n{stack}" for stack in sorted(stacks))


def give_up(step, seconds):
    """Ends this process. xdist then reports the test as failed."""
    if pytest_timeout.is_debugging():
        return
    try:
        print(f"\n{step} has hung for {seconds:g} s.\n{_where_tasks_wait()}", file=_stderr)
        for title, text in new_in_logs():
            print(f"{title}\n{text}", file=_stderr)
        _stderr.flush()
        faulthandler.dump_traceback(_stderr)
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    finally:
        os._exit(1)


def _start_timer(step, node):
    marker = node.get_closest_marker("timeout")
    given = marker.args[0] if marker else node.config.getoption("timeout")
    seconds = _GRACE * float(node.config.getini("timeout") if given is None else given)
    # As for pytest-timeout, 0 means no limit.
    timer = threading.Timer(seconds or None, give_up, (step, seconds))
    timer.daemon = True
    timer.start()
    return timer


@contextmanager
def _limited(step, node):
    timer = _start_timer(step, node)
    try:
        yield
    finally:
        timer.cancel()


def pytest_sessionstart():
    global _stderr
    # Nothing is being captured just now, so this is the real one.
    _stderr = os.fdopen(os.dup(2), "w")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    with _limited(f"The collection of {collector.nodeid}", collector):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    skip_what_is_logged()
    with _limited(f"The setup of {item.nodeid}", item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    with _limited(item.nodeid, item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    with _limited(f"The teardown of {item.nodeid}", item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_sessionfinish(session):
    timer = _start_timer("The end of the run", session)
    yield
    # Python waits for threads as it exits, so the timer runs on. But a worker of xdist waits for the other workers,
    # and is then killed if it does not exit.
    if hasattr(session.config, "workerinput"):
        timer.cancel()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed:
        report.sections.extend(new_in_logs())
        if call.excinfo and "from pytest-timeout" in str(call.excinfo.value):
            report.sections.append(("Where the tasks wait", _where_tasks_wait()))
            # Otherwise the test would keep its servers, and might carry on in the middle of a later one.
            for task in _tasks():
                if any(frame.f_code is item.function.__code__ for frame, _ in _frames(task.get_coro())):
                    task.cancel()
    return report
