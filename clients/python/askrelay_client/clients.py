"""Client and AsyncClient, which offer the methods of `Calls` as blocking calls and as coroutines."""

import concurrent.futures
import functools
import os
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Concatenate, ParamSpec, TypeVar

from anyio.from_thread import start_blocking_portal

from askrelay_client.calls import PATIENCE_SECONDS, Calls

P = ParamSpec("P")
T = TypeVar("T")
Call = Callable[Concatenate[Calls, P], Coroutine[Any, Any, T]]


class _BaseClient:
    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        name: str | None = None,
        data_dir: str | os.PathLike[str] | None = None,
        patience: float = PATIENCE_SECONDS,
    ) -> None:
        """`url` and `token` default to ASKRELAY_URL and ASKRELAY_TOKEN, then to the local server and its token.

        `name` is the agent's name on the card. `patience` is how many seconds to keep trying a server that is
        out of reach. A wait for an answer keeps trying until the question's deadline.
        """
        self._calls = Calls(url, token, name, data_dir, patience)


class _MustBeAwaited(Coroutine[Any, Any, T]):
    """A coroutine that has no truth value. Otherwise `if client.ask(...)` with no `await` would be taken for a yes."""

    def __init__(self, coroutine: Coroutine[Any, Any, T]) -> None:
        self._coroutine = coroutine

    def __bool__(self) -> bool:
        raise TypeError("Nobody has been asked yet: `await` this call, or use the blocking Client.")

    def __await__(self) -> Generator[Any, Any, T]:
        return self._coroutine.__await__()

    def send(self, value: Any) -> Any:
        return self._coroutine.send(value)

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()


def _awaited(call: Call[P, T]) -> Callable[Concatenate[_BaseClient, P], Coroutine[Any, Any, T]]:
    @functools.wraps(call)
    def method(self: _BaseClient, /, *args: P.args, **kwargs: P.kwargs) -> Coroutine[Any, Any, T]:
        return _MustBeAwaited(call(self._calls, *args, **kwargs))

    return method


def _blocking(call: Call[P, T]) -> Callable[Concatenate[_BaseClient, P], T]:
    @functools.wraps(call)
    def method(self: _BaseClient, /, *args: P.args, **kwargs: P.kwargs) -> T:
        # The call gets an event loop in its own thread, since this thread may have one already, as in a notebook. An
        # exception here, such as KeyboardInterrupt, cancels the call and waits for its clean-up.
        with start_blocking_portal() as portal:
            outcome = portal.start_task_soon(functools.partial(call, self._calls, *args, **kwargs))
            # Wait in short steps, because on Windows Ctrl+C does not interrupt a wait.
            while not outcome.done():
                concurrent.futures.wait([outcome], timeout=0.2)
        return outcome.result()

    return method


class Client(_BaseClient):
    """Asks a person, and blocks. It holds no connection between calls, and threads may share it."""

    ask = _blocking(Calls.ask)
    submit = _blocking(Calls.submit)
    approve = _blocking(Calls.approve)
    submit_approval = _blocking(Calls.submit_approval)
    wait = _blocking(Calls.wait)
    cancel = _blocking(Calls.cancel)
    list_questions = _blocking(Calls.list_questions)
    notify = _blocking(Calls.notify)
    messages = _blocking(Calls.messages)
    save = _blocking(Calls.save)


class AsyncClient(_BaseClient):
    """`Client`, with calls to await. Cancelling a call's task counts as an interruption."""

    ask = _awaited(Calls.ask)
    submit = _awaited(Calls.submit)
    approve = _awaited(Calls.approve)
    submit_approval = _awaited(Calls.submit_approval)
    wait = _awaited(Calls.wait)
    cancel = _awaited(Calls.cancel)
    list_questions = _awaited(Calls.list_questions)
    notify = _awaited(Calls.notify)
    messages = _awaited(Calls.messages)
    save = _awaited(Calls.save)
