"""`python download.py SPEC PREFIX` installs a conda-forge package. The build also runs it, for Node."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import rattler


async def download(spec: str, prefix: Path, cache: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


def main(spec: str, prefix: Path) -> int:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=prefix.parent) as cache:
        try:
            asyncio.run(download(spec, prefix, Path(cache)))
        except Exception as error:
            print(error, file=sys.stderr, flush=True)
            return 1
    return 0


if __name__ == "__main__":
    # rattler's threads can still be calling into Python while the interpreter shuts down, and crash it.
    os._exit(main(sys.argv[1], Path(sys.argv[2])))
