"""How the tests start Chromium."""

from harness.browser import QUIET, system_chromium

# A name for loopback that Chromium does not trust as it does localhost.
PLAIN_HOST = "askrelay.test"

_FEATURES_OFF = [
    # Each new context would load the address bar's own pages, which cost as much as the app does.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    # Notifications stay inside the browser, and off the desktop of whoever runs the tests.
    "NativeNotifications",
    "SystemNotifications",
    # This list replaces Playwright's own, of which these matter here.
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
]

LAUNCH = {
    "executable_path": system_chromium(),
    # Where Playwright's own build is used, this picks the whole browser: its headless shell has no notifications.
    "channel": "chromium",
    "args": [
        *QUIET,
        "--no-proxy-server",
        # Emulating a graphics card takes more processor time than drawing without one.
        "--disable-gpu",
        "--disable-software-rasterizer",
        f"--disable-features={','.join(_FEATURES_OFF)}",
        f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    ],
}
