"""The logs of the processes that the tests start, so that a failure can show them."""

from contextlib import suppress

_CHARACTERS = 4_000
_MOST_LOGS = 8

# Each log's size when the current test began.
_sizes = {}


def watch_log(path):
    _sizes.setdefault(path, 0)


def skip_what_is_logged():
    _sizes.update({path: _size(path) for path in list(_sizes)})


def new_in_logs():
    """Yields a title and the end of what has been added, for the last logs that have grown."""
    grown = [(path, size) for path, size in list(_sizes.items()) if _size(path) > size]
    for path, size in grown[-_MOST_LOGS:]:
        yield f"Log {path}", path.read_bytes()[size:].decode(errors="replace")[-_CHARACTERS:]


def _size(path):
    with suppress(OSError):
        return path.stat().st_size
    return 0
