"""Runs the chaos driver with seed after seed, until its clean runs add up to the totals: `make chaos-long`.

Stop it at any time. Started again, it goes on from its results file, and repeats only the runs that were cut off.
"""

import argparse
import asyncio
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).parent
# Enough light agents to fill the services' batches, and a few that use the real clients.
_LOAD = ("--crowd", 240, "--agents", 10, "--long")


def totals_of(results):
    """Only clean runs count. Returns their questions, and their faults by kind."""
    clean = [result for result in results if result["passed"]]
    return sum(result["questions"] for result in clean), sum((Counter(result["faults"]) for result in clean), Counter())


def summary_of(results):
    questions, faults = totals_of(results)
    failed = [result for result in results if not result["passed"]]
    lines = [f"{len(results) - len(failed)} clean runs: {questions:,} questions through {faults.total():,} faults"]
    lines += [f"  {count:5} {kind}" for kind, count in sorted(faults.items())]
    lines += [f"{len(failed)} runs failed", *(f"  {line_for(result)}" for result in failed)]
    return "\n".join(lines)


def line_for(result):
    name = f"seed {result['seed']} at {result['commit']}"
    if result["passed"]:
        faults = sum(result["faults"].values())
        return f"{name}: clean, {result['questions']:,} questions and {faults} faults in {result['seconds']} s"
    counts = {name: count for name, count in result.get("counts", {}).items() if count}
    return f"{name}: FAILED, " + (str(counts) if counts else f"the driver exited with {result['status']}")


class Series:
    def __init__(self, options):
        self.options, self.file = options, options.folder / "results.jsonl"
        self.results = [*map(json.loads, self.file.read_text().splitlines())] if self.file.exists() else []
        used = {result["seed"] for result in self.results}
        self._seeds = (seed for seed in itertools.count(1) if seed not in used)
        self._running = self._failed = 0

    def is_covered(self, running=0):
        """Says whether the totals are reached, if that many further runs are clean."""
        options, (questions, faults) = self.options, totals_of(self.results)
        more = running * options.each
        return questions + more >= options.questions and faults.total() + more / options.spacing >= options.faults

    async def work(self):
        while not self.is_covered(self._running) and self._failed < self.options.most_failures:
            self._running += 1
            result = await self._run(next(self._seeds))
            self._running -= 1
            self._failed += not result["passed"]
            self.results.append(result)
            with self.file.open("a") as file:
                print(json.dumps(result), file=file)
            print(line_for(result), flush=True)

    async def _run(self, seed):
        options, folder = self.options, self.options.folder / f"seed-{seed}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        result = {"commit": _commit(), "seed": seed}
        flags = ("--seed", seed, "--questions", options.each, "--spacing", options.spacing, "--folder", folder, *_LOAD)
        flags += ("--most-seconds", 1200 + options.each // 25)
        with (folder / "driver.log").open("w") as log:
            driver = await asyncio.create_subprocess_exec(
                sys.executable, HERE / "run.py", *map(str, flags), stdout=log, stderr=log, start_new_session=True
            )
        try:
            status = await driver.wait()
        finally:
            # Its servers are in its process group.
            with suppress(ProcessLookupError):
                os.killpg(driver.pid, signal.SIGKILL)
        result |= {"passed": status == 0, "status": status}
        with suppress(FileNotFoundError):
            result |= json.loads((folder / "result.json").read_text())
        if result["passed"]:
            shutil.rmtree(folder)
        return result


def _commit():
    command = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    return subprocess.run(command, cwd=HERE, capture_output=True, text=True).stdout.strip()


async def main(options):
    series = Series(options)
    working = asyncio.gather(*(series.work() for _ in range(options.at_once)))
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(stop, working.cancel)
    with suppress(asyncio.CancelledError):
        await working
    print(summary_of(series.results))
    print(f"The results are in {series.file}, and each failed run's logs, data and evidence are beside it.")
    return int(not series.is_covered() or not all(result["passed"] for result in series.results))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=1_000_000, help="in all; with --faults 0, 0 prints the totals")
    parser.add_argument("--faults", type=int, default=1000, help="in all")
    parser.add_argument("--each", type=int, default=50_000, help="questions in one run, on a new deployment")
    parser.add_argument("--spacing", type=int, default=950, help="questions for each fault")
    parser.add_argument(
        "--at-once", type=int, default=2, help="runs side by side: one works while another's Redis is away"
    )
    parser.add_argument("--most-failures", type=int, default=3, help="start no further run after this many have failed")
    parser.add_argument("--folder", type=Path, default=HERE / "results")
    given = parser.parse_args()
    if min(given.each, given.spacing, given.at_once) < 1:
        parser.error("--each, --spacing and --at-once must be at least 1")
    sys.exit(asyncio.run(main(given)))
