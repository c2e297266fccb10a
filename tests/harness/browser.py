import os
import shutil

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def system_chromium():
    """CHROMIUM, else one on PATH, else None, which makes Playwright use the one that it installed."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


async def launch(playwright):
    return await playwright.chromium.launch(executable_path=system_chromium(), args=QUIET)
