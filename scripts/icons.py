"""Draws the app's PNG icons from web/public/icon.svg. Run it after changing that file, and commit the result."""

import os
import re
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

PUBLIC = Path(__file__).resolve().parent.parent / "web/public"


def drawings() -> dict[str, tuple[int, str]]:
    """Each file's width in pixels, and its shapes on a canvas of 64 by 64."""
    source = (PUBLIC / "icon.svg").read_text()
    (gradient,) = re.findall(r"<linearGradient.*</linearGradient>", source, re.DOTALL)
    bubble, hook, dot = re.findall(r"<(?:path|circle) .*/>", source)
    mark = hook + dot
    # The platform cuts its own outline from these, and promises to keep only the middle 80%.
    full = f'{gradient}<rect width="64" height="64" fill="url(#fill)"/>{mark}'
    # Android reads only a badge's transparency, so the mark is a hole.
    stencil = bubble.replace("url(#fill)", "#fff") + mark.replace("#fff", "#000")
    return {
        "icon-192.png": (192, gradient + bubble + mark),
        "icon-512.png": (512, gradient + bubble + mark),
        "icon-maskable.png": (512, full),
        "apple-touch-icon.png": (180, full),
        "badge.png": (96, f'<mask id="m">{stencil}</mask><rect width="64" height="64" fill="#fff" mask="url(#m)"/>'),
    }


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        page = browser.new_page()
        for name, (size, shapes) in drawings().items():
            page.set_content(f'<svg viewBox="0 0 64 64" width="{size}" height="{size}">{shapes}</svg>')
            page.locator("svg").screenshot(path=PUBLIC / name, omit_background=True)


if __name__ == "__main__":
    main()
