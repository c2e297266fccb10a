"""Asks the host which folders it works in."""

from askrelay.stdio.host_connection import HostConnection
from askrelay.stdio.messages import Json
from askrelay.stdio.revisions import Caller

_REPLY_SECONDS = 5

# On revision 2026-07-28 a server sends no requests. It returns this result, and the host calls again.
ASK_FOR_ROOTS = {"resultType": "input_required", "inputRequests": {"roots": {"method": "roots/list"}}}


class RootsNeeded(Exception):
    """The call must end with `ASK_FOR_ROOTS`."""


async def host_roots(host: HostConnection, caller: Caller, params: Json) -> list[str]:
    """Returns the roots as file: URIs, or none if the host has none or does not tell. Raises RootsNeeded."""
    if isinstance(responses := params.get("inputResponses"), dict):
        return _uris_in(responses.get("roots"))
    if not caller.has_roots:
        return []
    if not caller.takes_requests:
        raise RootsNeeded
    return _uris_in(await host.request("roots/list", _REPLY_SECONDS))


def _uris_in(result: object) -> list[str]:
    match result:
        case {"roots": list(roots)}:
            uris = [root.get("uri") for root in roots if isinstance(root, dict)]
            return [uri for uri in uris if isinstance(uri, str) and uri.lower().startswith("file:") and "\0" not in uri]
    return []
