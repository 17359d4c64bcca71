"""The errors that famex raises."""

from collections.abc import Callable


class FamexError(Exception):
    """The base of them all."""


class OptionError(FamexError, ValueError):
    """A setting, keyword or flag has a wrong name or value."""


class StoreError(FamexError):
    """The store or the spool can't be opened or written."""


OnFailure = Callable[[StoreError], None]
NO_PARQUET = 'Parquet needs the extra: install "famex-scrapy[parquet]".'
