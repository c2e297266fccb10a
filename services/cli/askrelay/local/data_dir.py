"""The files that askrelay writes in its data folder."""

from typing import TYPE_CHECKING

import dotenv

from askrelay.local.private_files import write_private
from askrelay_client.local_server import read_local_token
from askrelay_core.identity import LOCAL_TOKEN, new_token_secret
from askrelay_core.settings import Settings, variable

if TYPE_CHECKING:
    from askrelay_core.store import Store


def save_address(settings: Settings) -> bool:
    """Saves the port and the public URL for later starts and other commands. Returns whether the URL changed."""
    if not settings.file.exists():
        write_private(settings.file, "# askrelay's settings. The environment and flags override them.\n")
    saved = dotenv.dotenv_values(settings.file)
    wanted = {variable("port"): str(settings.port), variable("public_url"): settings.public_url}
    # Names are read in upper or lower case, so each is written back as the file spells it.
    spelling = {name: name for name in wanted} | {name.upper(): name for name in saved}
    changed = {name: value for name, value in wanted.items() if (saved.get(spelling[name]) or "") != value}
    for name, value in changed.items():
        dotenv.set_key(settings.file, spelling[name], value, quote_mode="never")
    return variable("public_url") in changed


class LocalToken:
    """The token `local`, for the agents on this machine."""

    def __init__(self, settings: Settings) -> None:
        self._file = settings.local_token_file

    def read(self) -> str | None:
        return read_local_token(self._file.parent)

    def write(self, secret: str) -> None:
        write_private(self._file, f"{secret}\n")

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)

    async def register(self, store: "Store") -> str:
        """Makes the store and the file agree. A secret that was revoked is replaced, never revived."""
        secret = self.read()
        while not (secret and await store.tokens.adopt(LOCAL_TOKEN, secret, alone=False)):
            secret = new_token_secret()
            self.write(secret)
        return secret
