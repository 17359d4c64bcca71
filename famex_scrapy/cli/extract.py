"""`famex extract`: saved pages through the Extractor, as a stream."""

import signal
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from famex_scrapy.cli.jobs import ParallelExtractor
from famex_scrapy.cli.output import Output
from famex_scrapy.cli.readers import Reader
from famex_scrapy.errors import StoreError
from famex_scrapy.extractor import Extractor
from famex_scrapy.options import Options

INTERRUPTED = 128 + signal.SIGINT


def extract_files(paths: Iterable[Path], jobs: int, options: dict[str, Any], output: Output) -> int:
    """Return the exit status. Ctrl-C stops reading, and what was read is still written.

    A second one stops at once. The pages that it cuts off don't count as seen.
    """
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    checked = Options.read(options)
    own_files = [Path(name).expanduser() for name in (checked.store, checked.report) if name]
    reader = Reader(checked.max_page_size, own_files, output.problem, output.skipped)
    extractor = ParallelExtractor(jobs, **options) if jobs > 1 else Extractor(**options)
    extractor.confirms_early = not output.is_whole_only_at_the_end
    output.adds = "unchanged" in checked.drop
    try:
        with extractor, output:
            output.open()
            signal.signal(signal.SIGINT, interrupt)
            with suppress(StoreError):  # closing raises it again, after the held pages are written
                for url, content in reader.pages(paths):
                    for item in extractor.feed(url, content):
                        output.write(item)
                    output.page_read()
                    if interrupted:
                        break
            for item in extractor.drain():
                output.write(item)
    except KeyboardInterrupt:
        interrupted = True
    worst = [host for host in extractor._engine.hosts or () if host.needs_a_look]
    output.warn(worst)
    return INTERRUPTED if interrupted else output.status(len(worst))
