"""The built app, and the headers that every response to a browser carries."""

from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askrelay_core.errors import SetupError

_APP = Path(__file__).with_name("web")

_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def app_files() -> ASGIApp:
    """Serves the app's files. Any other path is a 404 and not the page, since hosts probe /.well-known/ for OAuth."""
    built_page("index.html")
    return GZipMiddleware(StaticFiles(directory=_APP, html=True))


def built_page(name: str) -> bytes:
    if not (_APP / name).is_file():
        raise SetupError("The web app has not been built. Install askrelay again, or run `make run` in its clone.")
    return (_APP / name).read_bytes()


def with_browser_headers(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # A file's own policy is stricter.
                for name, value in _SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
                headers["Cache-Control"] = _caching(scope["path"], message["status"])
            await send(message)

        await app(scope, receive, send_with_headers)

    return serve


def _caching(path: str, status: int) -> str:
    if path.startswith(("/api/", "/auth/", "/oauth/")) or status >= 400:
        return "no-store"
    # An asset's name holds its content's hash.
    return "public, max-age=31536000, immutable" if path.startswith("/assets/") else "no-cache"
