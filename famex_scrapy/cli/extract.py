"""`famex extract`: saved pages through the Extractor, as a stream."""

import signal
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from famex_scrapy.cli.jobs import ParallelExtractor
from famex_scrapy.cli.output import Output
from famex_scrapy.cli.readers import Reader
from famex_scrapy.extractor import Extractor
from famex_scrapy.options import Options

INTERRUPTED = 128 + signal.SIGINT


def extract_files(paths: Iterable[Path], jobs: int, options: dict[str, Any], output: Output) -> int:
    """Return the exit status. Ctrl-C stops reading, and what was read is still written."""
    interrupted, is_written = False, True

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    checked = Options.read(options)
    own_files = [Path(name).expanduser() for name in (checked.store, checked.report) if name]
    reader = Reader(checked.max_page_size, own_files, output.problem, output.skipped)
    extractor = ParallelExtractor(jobs, **options) if jobs > 1 else Extractor(**options)
    with extractor, output:
        output.open()
        signal.signal(signal.SIGINT, interrupt)
        try:
            for url, content in reader.pages(paths):
                items = extractor.feed(url, content)
                is_written = False
                for item in items:
                    output.write(item)
                is_written = True
                output.page_read()
                if interrupted:
                    break
        finally:
            # After a failed write, draining would make the unwritten pages count as seen.
            for item in extractor.drain() if is_written else ():
                output.write(item)
    return INTERRUPTED if interrupted else int(bool(output.problems))
