"""Finds the browser of the person at this machine."""

import os
import shutil
import sys
import webbrowser


def find_browser() -> webbrowser.BaseBrowser | None:
    # With no display, `webbrowser` would start a text browser in the server's own terminal.
    if sys.platform == "linux" and not os.environ.get("BROWSER"):
        if shutil.which("wslview"):
            return webbrowser.BackgroundBrowser("wslview")
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            return None
    try:
        return webbrowser.get()
    except webbrowser.Error:
        return None
