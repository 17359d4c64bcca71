"""`scrapy crawl` and `scrapy runspider` with one more format.

They check the format of `-o` before any add-on is loaded, so only a command can add it.
"""

import argparse
from importlib.util import find_spec
from pathlib import Path

from scrapy.commands import BaseRunSpiderCommand, crawl, runspider
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings
from scrapy.utils.project import inside_project

from famex_scrapy.errors import NO_PARQUET


def add_parquet(settings: BaseSettings) -> None:
    """Scrapy loads every exporter that it knows, so ours is named only if a feed needs it."""
    feeds = settings.getdict("FEEDS").items()
    if any(options.get("format", Path(str(uri)).suffix[1:]) == "parquet" for uri, options in feeds):
        _register(settings)


def _register(settings: BaseSettings) -> None:
    if "parquet" not in settings.getwithbase("FEED_EXPORTERS"):
        if not find_spec("pyarrow"):
            raise UsageError(NO_PARQUET, print_help=False)
        settings["FEED_EXPORTERS_BASE"]["parquet"] = "famex_scrapy.parquet.ParquetItemExporter"


class _WithParquet(BaseRunSpiderCommand):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        if self.requires_project and not inside_project():  # Scrapy checks only its own commands
            raise UsageError("This command needs a Scrapy project.", print_help=False)
        if any(
            name.endswith("parquet")
            for name in [*(opts.output or ()), *(opts.overwrite_output or ())]
        ):
            _register(self.settings)
        super().process_options(args, opts)
        add_parquet(self.settings)
        for path in map(Path, opts.output or ()):
            is_added_to = self.settings["FEED_MODE"] in (None, "append")
            if is_added_to and path.suffix == ".parquet" and path.is_file() and path.stat().st_size:
                raise UsageError(
                    f"{path} can't be added to. Name a new file, or use -O.", print_help=False
                )


class Crawl(_WithParquet, crawl.Command):
    pass


class RunSpider(_WithParquet, runspider.Command):
    pass
