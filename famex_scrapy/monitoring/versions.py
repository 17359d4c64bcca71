"""A version: what the store keeps of a delivered page, to tell whether the next one differs.

Our own choice of the body may differ between two runs. So a version also knows the page's other
blocks, and a block that has merely moved into the body or out of it is no change.
"""

import json
import re
import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from xxhash import xxh3_64_intdigest, xxh32_digest, xxh32_intdigest

from famex_scrapy.body import Body
from famex_scrapy.page.links import DOCUMENT_NAME
from famex_scrapy.vocabulary import BARE_COUNTER, COUNTERS

# A counter or a relative time, on a line that is no sentence. The label may have a block to itself.
_COUNTER = re.compile(
    rf"(?:(?:{COUNTERS})[\s:：(（\[]{{0,4}}\d[\d,.]*[k万]?"
    rf"|\d[\d,.]{{0,12}}[k万]? ?[次人]?(?:{COUNTERS}|[a-z]{{3,7}} ago"
    r"|(?:秒|分钟|小时|天|周|个月)前)"
    rf"|{BARE_COUNTER})"
    r"(?=[^\n。]{0,100}(?<![.!?])$)",
    re.I | re.M,
)
_DIGIT = re.compile(r"\d")
# In characters: a longer block is prose, whose numbers all count.
_LONGEST_LINE = 200
# These methods may read text that the page does not show.
_BEYOND_THE_PAGE = {"linked_data", "selector"}
_MOST_OUTSIDE, _MOST_PICTURES = 2000, 100
_PICTURE_NAME = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)$", re.I)
_LONGEST_TITLE = 300
_CHECKSUM_SIZE = 4


@dataclass(frozen=True, slots=True)
class Version:
    whole: int = 0  # a digest of all that counts. Without one, the page is only known to exist
    title: str = ""
    head_title: str = ""
    properties: tuple[tuple[str, str], ...] = ()
    parts: tuple[int, ...] = ()  # the digests of the body's blocks and attachments, in order
    outside: tuple[int, ...] = ()  # those of the page's others
    page: int = 0  # a digest of the whole page
    length: int = 0  # of the body
    # Format 2 has none of these:
    shown_title: str | None = None
    kind: str = ""  # of its item, or "gone"
    files: int = 0  # how many of the parts, the last ones, are attachments
    pictures: Sequence[int] = ()  # the digests of the body's
    page_pictures: Sequence[int] = ()

    def to_bytes(self) -> bytes:
        head = [self.whole, self.title, self.head_title, self.properties, len(self.parts)]
        head += [self.page, self.length, self.shown_title, self.kind, self.files]
        head += [self.pictures, self.page_pictures]
        digests = self.parts + self.outside
        record = json.dumps(head).encode() + b"\n" + struct.pack(f"<{len(digests)}I", *digests)
        return record + xxh32_digest(record)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        """A damaged record differs from every page."""
        record = stored[:-_CHECKSUM_SIZE]
        if stored[-_CHECKSUM_SIZE:] != xxh32_digest(record):
            return cls()
        head, _, numbers = record.partition(b"\n")
        whole, title, head_title, properties, parts, *others = json.loads(head)
        digests = struct.unpack(f"<{len(numbers) // 4}I", numbers)
        pairs = tuple(map(tuple, properties))
        return cls(whole, title, head_title, pairs, digests[:parts], digests[parts:], *others)


class Visit:
    """A page as it is today. The rest of the page is read only if the body has differences."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._title = _plain([body.fields.title or ""])[0][:_LONGEST_TITLE]
        files = [_file(link["url"]) for link in body.fields.attachments]
        self._parts = _plain(body.content.blocks) + files
        self._files, content = len(files), body.content
        # A picture beside the text may be an advert. Without any text it is the body.
        own = content.pictures[content.beside * bool(content.blocks) :]
        self._pictures = [_picture(link["url"]) for link in own[:_MOST_PICTURES]]
        self._page_pictures = list(map(_picture, body.facts.whole.pictures[: 2 * _MOST_PICTURES]))
        stated = body.fields.properties
        self._properties = dict(zip(stated, _plain(stated.values()), strict=True))
        self._length = sum(map(len, self._parts))
        values = sorted(self._properties.values())
        self._whole = _long_digest([self._title, "".join(self._parts), *values])

    def version(self) -> Version:
        return Version(
            whole=self._whole,
            title=self._title,
            head_title=self._page[0][:_LONGEST_TITLE],
            properties=tuple(self._properties.items()),
            parts=tuple(map(_digest, self._parts)),
            outside=tuple(dict.fromkeys(map(_digest, self._outside)))[:_MOST_OUTSIDE],
            page=_long_digest(self._page),
            length=self._length,
            shown_title=(self._body.fields.title or "")[:_LONGEST_TITLE],
            kind=self._body.kind,
            files=self._files,
            pictures=self._pictures,
            page_pictures=self._page_pictures,
        )

    def difference_from(self, old: Version) -> dict[str, Any] | None:
        """Return what the page has changed. If only our reading has, all of that is empty."""
        fields = ["pictures"] * self._pictures_differ(old)
        if old.whole == self._whole:
            return {"fields": fields, "added": [], "removed": 0} if fields else None
        is_same = self._is_same_page(old)
        added, removed = ([], []) if is_same else self._edits(old)
        blocks, old_blocks = self._body.content.blocks, len(old.parts) - old.files
        new_blocks = [blocks[at] for at in added if at < len(blocks)]
        lost_blocks = sum(at < old_blocks for at in removed)
        facts = {
            "title": self._title_differs(old),
            "text": new_blocks or lost_blocks or (not is_same and self._is_reordered(old)),
            "attachments": len(new_blocks) < len(added) or lost_blocks < len(removed),
            "properties": self._properties_differ(old),
        }
        fields = [name for name, differs in facts.items() if differs] + fields
        if fields or not old.whole or self._was_mostly_missed(old, is_same):
            return {"fields": fields, "added": new_blocks, "removed": lost_blocks}
        return None

    @cached_property
    def _page(self) -> list[str]:
        """The page's <title>, then all its blocks and documents."""
        whole = self._body.facts.whole
        return _plain([whole.title, *whole.blocks]) + list(map(_file, whole.documents))

    @cached_property
    def _outside(self) -> list[str]:
        return list(Counter(self._page[1:]) - Counter(self._parts))

    @cached_property
    def _digests(self) -> list[int]:
        return list(map(_digest, self._parts))

    def _is_same_page(self, old: Version) -> bool:
        """On the very same page, a template that drops a part of a line gives unknown blocks."""
        is_shown = self._body.verdict.method not in _BEYOND_THE_PAGE
        return is_shown and old.page == _long_digest(self._page)

    def _edits(self, old: Version) -> tuple[list[int], list[int]]:
        """Return the places of the parts that are new to the page, and of those that left."""
        added = _surplus(self._digests, old.parts, set(old.outside))
        return added, _surplus(old.parts, self._digests, set(map(_digest, self._outside)))

    def _is_reordered(self, old: Version) -> bool:
        ours, theirs = Counter(self._digests), Counter(old.parts)
        stayed = {digest for digest in ours if ours[digest] == theirs[digest]}
        return [d for d in self._digests if d in stayed] != [d for d in old.parts if d in stayed]

    def _was_mostly_missed(self, old: Version, is_same_page: bool) -> bool:
        """If most of the text has never been delivered, the user needs it, whoever is to blame."""
        if is_same_page:
            return self._length > 2 * old.length
        gained = _surplus(self._digests, old.parts, set())
        return 2 * sum(len(self._parts[at]) for at in gained) > self._length

    def _pictures_differ(self, old: Version) -> bool:
        added = set(self._pictures).difference(old.pictures, old.page_pictures)
        removed = set(old.pictures).difference(self._pictures, self._page_pictures)
        return bool(old.kind and (added or removed))

    def _title_differs(self, old: Version) -> bool:
        was_there = self._title in old.head_title or self._stood_in(old, self._title)
        return self._title != old.title and not (was_there and self._shows(old.title))

    def _properties_differ(self, old: Version) -> bool:
        """A label may be learned, forgotten or renamed. Only a value can change."""
        before, now = dict(old.properties), self._properties
        for label in before.keys() & now.keys():
            # One that holds the other may be the same value, cut out of its line elsewhere.
            if before[label] not in now[label] and now[label] not in before[label]:
                return True
        gone, new = {*before.values()} - {*now.values()}, {*now.values()} - {*before.values()}
        return not (all(map(self._shows, gone)) and all(self._stood_in(old, v) for v in new))

    def _shows(self, text: str) -> bool:
        return text in "".join(self._page)

    def _stood_in(self, old: Version, text: str) -> bool:
        """Tell whether the old page had one of today's blocks that hold *text*."""
        holders = {_digest(block) for block in self._page[1:] if text in block}
        return not holders.isdisjoint(old.parts + old.outside)


def _surplus(ours: Sequence[int], theirs: Sequence[int], excused: set[int]) -> list[int]:
    """Return the places of those of *ours* that *theirs* has no counterpart of."""
    left, places = Counter(theirs), []
    for at, digest in enumerate(ours):
        left[digest] -= 1
        if left[digest] < 0 and digest not in excused:
            places.append(at)
    return places


def _plain(blocks: Iterable[str]) -> list[str]:
    """Leave out counters and white space."""
    plain, before = [], ""
    for block in blocks:
        text = block
        if len(block) <= _LONGEST_LINE and _DIGIT.search(block):
            is_count = block.isdigit() and _COUNTER.fullmatch(f"{before} {block}")
            text = "" if is_count else _COUNTER.sub("", block)
        plain.append("".join(text.split()))
        before = block[:_LONGEST_LINE]
    return plain


def _file(url: str) -> str:
    """A file stays the same on another host, and with another session or signature."""
    address = "/" + url.split("/", 3)[-1].partition("#")[0]
    path, _, query = address.partition("?")
    path = path.partition(";")[0]
    return path if DOCUMENT_NAME.search(path) else f"{path}?{query}"


def _picture(url: str) -> int:
    address = _file(url)
    return _digest(path if _PICTURE_NAME.search(path := address.partition("?")[0]) else address)


def _digest(text: str) -> int:
    return xxh32_intdigest(text.encode(errors="replace"))


def _long_digest(texts: list[str]) -> int:
    return xxh3_64_intdigest("\n".join(texts).encode(errors="replace"))
