"""askrelay as shipped, beside a bare SDK server and bare ASGI, on loopback: `make bench`."""

import argparse
import gc
import inspect
import json
import math
import os
import platform
import resource
import signal
import subprocess
import sys
import textwrap
import time
import traceback
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import psutil
import structlog
import uvloop

import archived
import commands
import fleet
import held
import inbox
import long_scripts
import reconnect
import report
import sockets
import starts
import stored
import trips
import uploads
from askrelay.process import allow_many_open_files
from figures import FULL_WINDOW, Run
from servers import store_program

MEASURES = {
    measure.__name__: measure
    for measure in (
        trips.cpu,
        trips.latency,
        trips.fsyncs,
        held.memory,
        held.waiting,
        held.short_holds,
        reconnect.reconnect,
        fleet.fleet,
        sockets.browsers,
        stored.history,
        stored.soak,
        archived.archived,
        archived.against_release,
        long_scripts.long_scripts,
        uploads.uploads,
        starts.start,
        commands.stdio,
        inbox.app,
    )
}
HERE = Path(__file__).parent
_SPARE_FILES = 500


def machine():
    cpu_info = Path("/proc/cpuinfo")
    lines = cpu_info.read_text().splitlines() if cpu_info.exists() else []
    model = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "")
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores of {model or platform.processor()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB; Python {platform.python_version()}, "
        f"MCP SDK {version('mcp')}, {store_program()}"
    )


def commit():
    described = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=HERE, capture_output=True, text=True)
    return described.stdout.strip() or version("askrelay")


def measured(measure, options):
    run, error = Run(options.repeats, options.scale, options.window), None
    busy, began = psutil.cpu_percent(0.5), time.monotonic()
    try:
        uvloop.run(measure(run))
    except Exception as failure:
        while isinstance(failure, ExceptionGroup):
            failure = failure.exceptions[0]
        traceback.print_exception(failure)
        error = repr(failure)[:300]
    return asdict(run) | {"seconds": time.monotonic() - began, "busy_before": busy, "error": error}


def positive(kind):
    def number(text):
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
        return value

    return number


def saved_results(path):
    try:
        results = json.loads(Path(path).read_text())
        for name, result in results.items():
            report.measure_text(name, result)
        report.summary(results)
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise argparse.ArgumentTypeError(f"{path} is not a file that this command saved") from None
    return results


def read_options():
    listing = "\n\n".join(f"{name}\n{textwrap.indent(inspect.getdoc(m), '  ')}" for name, m in MEASURES.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"measures:\n\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    option = parser.add_argument
    option("measures", nargs="*", metavar="MEASURE", help="what to run (default: all, or with --merge none)")
    option("--repeats", type=positive(int), default=3, help="samples of each figure (default: 3)")
    option("--scale", type=positive(float), default=1, help="multiplies every count (default: 1)")
    option("--window", type=positive(float), default=FULL_WINDOW, help="seconds that a rate is read over (default: 30)")
    option(
        "--merge",
        type=saved_results,
        nargs="+",
        default=[],
        metavar="FILE",
        help="saved results to report too; of two for one measure, the later counts",
    )
    option("--json", type=Path, metavar="FILE", help="where the raw figures go (default: in bench/results)")
    option("--chart", type=Path, metavar="FILE", help="where the chart goes, .png or .svg (default: beside them)")
    options = parser.parse_args()

    if unknown := [name for name in options.measures if name not in MEASURES]:
        parser.error(f"there is no measure {unknown[0]!r}. The measures are {', '.join(MEASURES)}.")
    options.measures = options.measures or ([] if options.merge else list(MEASURES))
    options.json = options.json or HERE / "results" / f"{time.strftime('%Y%m%d-%H%M%S')}.json"
    options.chart = options.chart or options.json.with_suffix(".png")
    if options.chart.suffix.lower() not in (".png", ".svg"):
        parser.error(f"--chart {options.chart} must end in .png or .svg")
    allow_many_open_files()
    needed, allowed = round(held.HELD * options.scale) + _SPARE_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if options.measures and needed > allowed:
        parser.error(f"this needs {needed} open files, and may have {allowed}. Raise `ulimit -Hn`, or lower --scale.")
    return options


def main():
    options = read_options()
    # Like Ctrl+C, this must unwind, or the servers would stay behind.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    # This process's own line to a store would report each restart that a measure makes.
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("error"))
    # With 10,000 calls open, the collector's usual pace would make this client the slower side.
    gc.set_threshold(50_000)
    results = {
        name: result for saved in options.merge for name, result in saved.items() if name not in options.measures
    }

    def save():
        options.json.parent.mkdir(parents=True, exist_ok=True)
        options.json.write_text(json.dumps(results, indent=1))

    for name, result in results.items():
        print(report.measure_text(name, result))
    for name in dict.fromkeys(options.measures):
        results[name] = {"machine": machine(), "commit": commit()} | measured(MEASURES[name], options)
        print(report.measure_text(name, results[name]), flush=True)
        save()
    save()
    print(report.summary(results))
    # Not at the top, where the probe's process would import matplotlib too.
    from chart import draw

    draw(results, options.chart)
    print(f"The figures are in {options.json}, and the chart in {options.chart}.")
    return any(result["error"] for result in results.values())


if __name__ == "__main__":
    sys.exit(main())
