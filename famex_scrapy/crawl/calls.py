"""Call the engine without stalling the event loop."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Calls:
    """Calls that may take long run in a thread, one at a time."""

    def __init__(self, *, may_wait: bool) -> None:
        """A shared store *may_wait* for another program."""
        self._lock, self._may_wait = DeferredLock(), may_wait
        self.large_pages: set[str] = set()  # the URLs of those that the engine has

    async def run(self, call: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        if not (self._may_wait or self.large_pages or self._lock.locked):
            return call(*args, **kwargs)
        await maybe_deferred_to_future(self._lock.acquire())
        try:
            return await run_in_thread(call, *args, **kwargs)
        finally:
            self._lock.release()
