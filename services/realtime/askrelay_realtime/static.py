"""The built app, and the headers that every response to a browser carries."""

from contextlib import suppress
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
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


class _BrotliFirst(StaticFiles):
    """Sends the Brotli copy that the build has made of a script or a style sheet, to a browser that takes it."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        encodings = Headers(scope=scope).get("Accept-Encoding", "").split(",")
        if path.endswith((".js", ".css")) and "br" in map(str.strip, encodings):
            with suppress(HTTPException):
                response = await super().get_response(f"{path}.br", scope)
                response.headers.update({"Content-Encoding": "br", "Vary": "Accept-Encoding"})
                return response
        return await super().get_response(path, scope)


def app_files() -> ASGIApp:
    """Serves the app's files. Any other path is a 404 and not the page, since hosts probe /.well-known/ for OAuth."""
    built_page("index.html")
    return GZipMiddleware(_BrotliFirst(directory=_APP, html=True))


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
