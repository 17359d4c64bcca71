"""Call the engine without stalling the event loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from scrapy.utils.asyncio import run_in_thread, sleep
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock


class EngineCaller:
    """Calls that may take long run in a thread, one at a time."""

    def __init__(self, *, may_wait: bool) -> None:
        """A shared store *may_wait* for another program."""
        self._lock, self._may_wait = DeferredLock(), may_wait
        # Always the same one: the C library keeps freed memory apart for each thread.
        self._thread = ThreadPoolExecutor(1, "famex")

    async def run[**P, T](self, call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if self._may_wait:
            return await self.in_thread(call, *args, **kwargs)
        if not self._lock.locked:
            return call(*args, **kwargs)
        await maybe_deferred_to_future(self._lock.acquire())
        try:
            await sleep(0)  # or else a long queue would be worked off by recursion
            return call(*args, **kwargs)
        finally:
            self._lock.release()

    async def in_thread[**P, T](self, call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        await maybe_deferred_to_future(self._lock.acquire())
        try:
            return await run_in_thread(self._thread.submit(call, *args, **kwargs).result)
        finally:
            self._lock.release()
