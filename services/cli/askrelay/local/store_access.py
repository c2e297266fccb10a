"""Connects a command to the store: the operator's if ASKRELAY_REDIS_URL is set, or else the private one."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from askrelay_core.errors import SetupError, StoreAway, Unconfirmed
from askrelay_core.settings import Settings
from askrelay_core.store import Store

if TYPE_CHECKING:
    from askrelay_core.http.server import Job

T = TypeVar("T")


@contextmanager
def store_url(settings: Settings, meanwhile: Callable[[], None] = lambda: None) -> Iterator[tuple[str, list["Job"]]]:
    """Yields the store's URL, and the jobs that a long-running process must run to keep that store up.

    `meanwhile` is called once before that, while the private store loads its data.
    """
    if settings.redis_url:
        meanwhile()
        yield settings.redis_url, []
    elif sys.platform == "win32":
        raise SetupError(
            "Windows has no Redis for askrelay to run. Run askrelay under WSL 2 or under compose, "
            "or set ASKRELAY_REDIS_URL."
        )
    else:
        from askrelay.local.private_store import PrivateStore

        with PrivateStore(settings.data_dir).in_use() as private:
            private.ensure_running(settings.store_max_memory, meanwhile)
            yield private.url, [lambda: private.keep_running(settings.store_max_memory)]


def how_to_raise_the_limit(settings: Settings) -> str:
    if settings.redis_url:
        return "Raise Redis's maxmemory."
    return f"Raise ASKRELAY_STORE_MAX_MEMORY in {settings.file}, and start askrelay again."


def stop_leftover_store(data_dir: Path) -> None:
    """Stops the private store if no askrelay process is using it."""
    if sys.platform != "win32" and (data_dir / "store").exists():
        from askrelay.local.private_store import PrivateStore

        with PrivateStore(data_dir).in_use():
            pass


def with_store(settings: Settings, action: Callable[[Store], Awaitable[T]], *, must_exist: bool = False) -> T:
    async def act(url: str) -> T:
        async with Store(url, settings) as store:
            try:
                await store.prepare(must_exist=must_exist)
                return await action(store)
            except StoreAway as away:
                cause = store.fault or "it does not reply"
                if isinstance(away, Unconfirmed) and store.prepared:
                    raise SetupError(
                        f"The store did not confirm the change ({cause}), so the outcome is unknown. "
                        "Check whether it was made before you run this again."
                    ) from None
                hint = " Check ASKRELAY_REDIS_URL." if settings.redis_url else ""
                raise SetupError(f"Cannot reach the store ({cause}).{hint}") from None

    with store_url(settings) as (url, _):
        return asyncio.run(act(url))
