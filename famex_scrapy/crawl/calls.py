"""Call the engine without stalling the event loop."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Calls:
    """A shared store may keep a call waiting, so calls then run in a thread, one at a time."""

    def __init__(self, *, threaded: bool) -> None:
        self._lock = DeferredLock() if threaded else None

    async def run(self, call: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        if self._lock is None:
            return call(*args, **kwargs)
        await maybe_deferred_to_future(self._lock.acquire())
        try:
            return await run_in_thread(call, *args, **kwargs)
        finally:
            self._lock.release()
