"""Where the command's items go, with its progress line and its summary."""

import sys
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self, TextIO

from tqdm import tqdm

from famex_scrapy.cli.writers import Writer, csv_writer, json_lines_writer, markdown_writer
from famex_scrapy.crawl.outputs import csv_header, end_last_line
from famex_scrapy.item import BodyItem
from famex_scrapy.monitoring.health import HostHealth, needs_a_look
lazy from famex_scrapy.parquet import ParquetItemExporter

_NEEDS_A_LOOK = 3


class Output:
    def __init__(self, place: str, to: str, *, quiet: bool, strict: bool) -> None:
        self._place, self._to, self._quiet, self._strict = place, to, quiet, strict
        self._resources = ExitStack()
        self._write: Writer | None = None
        self.kinds: Counter[str] = Counter()
        self._duplicates = 0
        self.skipped: Counter[str] = Counter()
        self.problems, self._has_failed = 0, False
        self.is_whole_only_at_the_end = to == "parquet"
        self.adds = False  # to an earlier run's file, whose pages won't come again

    def __enter__(self) -> Self:
        items_on_screen = self._place == "-" and sys.stdout.isatty()
        # `None` shows it on a terminal only.
        hidden = self._quiet or items_on_screen or None
        self._progress = tqdm(unit=" pages", leave=False, disable=hidden)
        return self

    def __exit__(self, kind: object, *exception: object) -> None:
        self._progress.close()
        self._resources.close()
        if not self._quiet and kind is None:
            kinds = "".join(f", {number} {kind}" for kind, number in self.kinds.most_common())
            summary = f"{self.kinds.total()} pages{kinds}; {self._duplicates} duplicate"
            if self.skipped:
                skipped = (f"{number} {what}" for what, number in self.skipped.most_common())
                summary += f"; skipped: {', '.join(skipped)}"
            print(summary, file=sys.stderr)

    def open(self) -> None:
        self._write = self._writer()

    def finish(self) -> bool:
        """Close the output, and tell whether all of it was written."""
        try:
            self._resources.close()
        except OSError as error:
            self.fail(error)
        return not self._has_failed

    def fail(self, error: OSError) -> None:
        """Say once that the output can't be written, and write no more."""
        if not isinstance(error, BrokenPipeError):  # as `| head` expects
            self.problem(f"Can't write the output: {error}")
        self._write, self._has_failed = None, True
        with suppress(OSError):
            self._resources.close()

    def page_read(self) -> None:
        self._progress.update()

    def write(self, item: BodyItem) -> bool:
        """Tell whether it was written: after a failure, nothing is."""
        if self._write is None:
            return False
        self._write(item)
        self.kinds[item["kind"]] += 1
        self._duplicates += bool(item["duplicate_of"])
        return True

    def warn(self, hosts: list[HostHealth]) -> None:
        if hosts and self._strict:
            print(f"famex: {needs_a_look(hosts)}.", file=sys.stderr)

    def status(self, hosts_to_look_at: int | None) -> int:
        """A start URL that fails is a problem too, but its site's health says more."""
        is_strict = self._strict and hosts_to_look_at and not self._has_failed
        return _NEEDS_A_LOOK if is_strict else int(bool(self.problems))

    def problem(self, message: str) -> None:
        self.problems += 1
        tqdm.write(f"famex: {message}", file=sys.stderr)

    def _writer(self) -> Writer:
        if self._to == "markdown":
            return markdown_writer(Path(self._place))
        path, header = Path(self._place), None
        if self.is_whole_only_at_the_end:
            if self.adds and path.is_file() and path.stat().st_size:
                raise OSError(f"{path} exists, and Parquet can't be added to. Name a new file")
            path.parent.mkdir(parents=True, exist_ok=True)
            exporter = ParquetItemExporter(self._resources.enter_context(path.open("wb")))
            self._resources.callback(exporter.finish_exporting)
            return exporter.export_item
        if self.adds and self._place != "-" and path.is_file() and path.stat().st_size:
            if self._to == "csv" and not {"url", "text"} <= set(header := csv_header(path)):
                raise OSError(f"{path} has other columns than ours, so it can't be added to")
            end_last_line(path)
        stream = self._stream()
        if self._to != "csv":
            return json_lines_writer(stream)
        # The shell may be adding our output to a file, which then has a header.
        return csv_writer(stream, header or ([] if stream.seekable() and stream.tell() else None))

    def _stream(self) -> TextIO:
        to_screen = self._place == "-"
        if not to_screen:
            Path(self._place).parent.mkdir(parents=True, exist_ok=True)
        target = sys.stdout.fileno() if to_screen else self._place
        # UTF-8 whatever the locale, and a line at a time so that readers can follow.
        stream = open(  # noqa: SIM115
            target, "a" if self.adds else "w", 1, "utf-8", "replace", "", closefd=not to_screen
        )
        return self._resources.enter_context(stream)
