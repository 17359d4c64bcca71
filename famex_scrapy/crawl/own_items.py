"""FAMEX_FIELDS: the spider's own items wait with their page, and are filled from it."""

import copy
import logging
import pickle
from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID, uuid4

from itemadapter import ItemAdapter

from famex_scrapy.item import BodyItem

logger = logging.getLogger(__name__)


class OwnItems:
    def __init__(self, fields: Mapping[str, str]) -> None:
        self._fields = fields
        self._in_memory: dict[UUID, Any] = {}

    def problem_with(self, item: Any) -> str | None:
        """Say why *item* can't be filled, if it can't."""
        kind, trial = type(item).__name__, ItemAdapter(_copied(item))
        declared = ItemAdapter.get_field_names_from_class(type(item))
        for name in self._fields.values():
            if declared is not None and name not in declared:
                return f"FAMEX_FIELDS names {name!r}, but {kind} has no such field."
            try:
                trial[name] = trial.get(name)
            except (AttributeError, TypeError, ValueError) as error:
                if "frozen" in repr(error).lower():
                    return f"FAMEX_FIELDS names {name!r}, but {kind} is frozen."
        return None

    def pack(self, item: Any) -> bytes | UUID:
        """Take the item as it is now: a spider may go on to reuse it."""
        try:
            return pickle.dumps(item)
        except Exception:  # local classes, selectors and lxml nodes each raise their own kind
            self._in_memory[token := uuid4()] = _copied(item)
            return token

    def unpack(self, packed: list[bytes | UUID], url: str) -> Iterator[Any]:
        for entry in packed:
            try:
                yield self._in_memory.pop(entry) if isinstance(entry, UUID) else pickle.loads(entry)
            except Exception:
                logger.exception("An item of %s, held by an earlier run, can't be restored", url)

    def fill(self, item: Any, body: BodyItem) -> str | None:
        """Say what a validating item refused. A field that refuses `None` stays as it was."""
        adapter, problem = ItemAdapter(item), None
        for ours, theirs in self._fields.items():
            try:
                adapter[theirs] = copy.deepcopy(body[ours])
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                if body[ours] is not None:
                    problem = (
                        f"FAMEX_FIELDS names {theirs!r}, but {type(item).__name__} refuses the"
                        f" {ours} of {body['url']} there: {error}"
                    )
        return problem


def _copied(item: Any) -> Any:
    # `copy.copy` of a scrapy.Item shares its values with the original.
    return item.copy() if isinstance(item, Mapping) and hasattr(item, "copy") else copy.copy(item)
