"""Tell a copy from another notice on the same form letter. Similarity alone can't."""

import re
from difflib import SequenceMatcher

from famex_scrapy.duplicates.paragraphs import Clauses, repeated_weight
from famex_scrapy.duplicates.signature import Signature
from famex_scrapy.page.urls import host_of

# In bytes: about 60 Chinese characters. In less, every word is substance, and the headline too.
SHORT_BODY = 180
# Where the headline doesn't vouch for a copy, it is this similar, or repeated paragraphs
# carry this much of its weight.
_NEARLY_EQUAL = 0.85
_REPEATED_WEIGHT = 0.7
# Headlines this alike come from one pattern.
_ONE_PATTERN = 0.6
# In bytes: a filled-in name or amount changes a passage's size by no more than this.
_FILLED_IN = 18
# A body under this size, with no more blanks than this filled in, is a form without saying so.
_FORM_SIZE = 1000
_FORM_BLANKS = 2
# In bytes: a site may put one text of this size under many headlines, as a shop does.
_BLURB_SIZE = 2500
# Sought in the headline, and in this many characters at each end of the body.
_NOTICE = re.compile(
    r"通[知告报]|公[告示]|启事|决定|批复|声明|お知らせ|告示|공[고지]|\d年\d\d?月|\d万?元|[$€£¥] ?\d"
    r"|\b(?:[Nn]otice|[Aa]nnouncement|[Tt]ender|hereby|Dear|Avis|Aviso|Bekanntmachung)\b"
)
_OPENING = 120
_NUMBER = re.compile(
    r"\d+|(?<=第)[〇零一二三四五六七八九十百]+|[〇零一二三四五六七八九十百]+(?=[年月期号届批季]|$)|[上下](?=半年|学期)"
)


def looks_like_notice(title: str, blocks: list[str]) -> bool:
    return bool(_NOTICE.search("\n".join([title, blocks[0][:_OPENING], blocks[-1][-_OPENING:]])))


def is_copy(new: Signature, old: Signature, similarity: float) -> bool:
    """Judge two bodies whose *similarity* has reached the threshold."""
    same_site = host_of(new.url) == host_of(old.url)
    shorter, longer = sorted((new.headline, old.headline), key=len)
    same_headline = shorter in longer and 2 * len(shorter) >= len(longer)
    is_blurb = same_site and shorter not in longer and new.size < _BLURB_SIZE
    if shorter == longer:
        if old.exact_headline not in (None, new.exact_headline):
            return False
    elif is_blurb or _are_variants(shorter, longer, same_site):
        return False
    ours, theirs = new.wording, old.wording
    if new.digest == old.digest and theirs.exact_digest not in (None, ours.exact_digest):
        return False  # the signs are all that differs, so they are the point
    # One blurb may stand above many documents. A reprint keeps its files, under other URLs.
    has_moved = old.file_paths not in (None, new.file_paths) and (same_site or not same_headline)
    if new.files and old.files and (new.files != old.files or has_moved):
        return False
    if min(new.size, old.size) < SHORT_BODY:
        return (new.digest, new.files) == (old.digest, old.files) and (same_headline or not shorter)
    if new.digest == old.digest:
        return True

    replaced, passages = _changes(ours.clauses, theirs.clauses)
    if same_site or not (same_headline and shorter):
        # Nothing but the text speaks for a copy, so it may only gain or lose whole passages.
        if replaced or similarity >= _NEARLY_EQUAL:
            return not replaced
        # A site's overviews and replies quote its other pages.
        repeated = 0 if same_site else repeated_weight(ours.paragraphs, theirs.paragraphs)
        return repeated >= _REPEATED_WEIGHT
    if new.is_notice or old.is_notice:
        return not replaced
    # On another site under the same headline: another edition, unless it looks like a form.
    is_form = new.size < _FORM_SIZE and not passages and 0 < replaced <= _FORM_BLANKS
    return not is_form


def _are_variants(one: str, other: str, same_site: bool) -> bool:
    """Tell whether two headlines fill one pattern with other numbers or, on one site, names."""
    ours, theirs = _NUMBER.findall(one), _NUMBER.findall(other)
    other_numbers = bool(ours and theirs) and not set(ours) < set(theirs) and ours != theirs
    if not (other_numbers or (same_site and one not in other)):
        return False
    matcher = SequenceMatcher(None, _NUMBER.sub("0", one), _NUMBER.sub("0", other), autojunk=False)
    if matcher.ratio() < _ONE_PATTERN:
        return False
    return other_numbers or any(change == "replace" for change, *_ in matcher.get_opcodes())


def _changes(new: Clauses, old: Clauses) -> tuple[int, int]:
    """Count the clauses that were replaced, and the passages that were added or removed."""
    ours, theirs = new.T.tolist(), old.T.tolist()
    matcher = SequenceMatcher(None, new[1].tolist(), old[1].tolist())
    replaced = passages = 0
    for kind, start, end, old_start, old_end in matcher.get_opcodes():
        is_inner = start > 0 and end < len(ours)
        sides = ours[start:end], theirs[old_start:old_end]
        if kind == "replace" and (is_inner or _is_filled_in(*sides)):
            replaced += 1
        elif kind != "equal":
            passages += 1
    return replaced, passages


def _is_filled_in(ours: list[list[int]], theirs: list[list[int]]) -> bool:
    """Tell other words in about the same room, or other numbers in the same wording.

    Each clause is its size, its digest, and the digest of its wording without digits.
    """
    if abs(sum(size for size, _, _ in ours) - sum(size for size, _, _ in theirs)) <= _FILLED_IN:
        return True
    digests = {wording: digest for _, digest, wording in ours}
    return any(digests.get(wording, digest) != digest for _, digest, wording in theirs)
