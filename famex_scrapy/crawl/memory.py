"""Give freed memory back to the system after a large page."""

import ctypes
import sys

# glibc keeps what was freed between blocks that are still in use, and apart for each thread.
# After a few large pages that is a third of a crawl's memory. Other C libraries lack the call.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def return_freed_memory() -> None:
    if _trim:
        _trim(0)
