"""Find a page's navbar: the bars of short links that it opens with."""

from itertools import islice

from xxhash import xxh32_hexdigest

from famex_scrapy.page.parser import Element

Navbar = tuple[str, ...]

# Position finds navbars that no tag or class names, and most Chinese sites name none.
_LINKS_READ = 24
_LABELS_KEPT = 10
# In UTF-8 bytes: eight Chinese characters, or a few English words. Headlines are longer.
_LONGEST_LABEL = 24
# One or two links are not a bar.
_FEWEST_LABELS = 3
# Active items, submenus and greetings change some labels of one navbar, not most of them.
_SAME_NAVBAR = 0.4


def find_navbar(body: Element) -> Navbar:
    """Return the navbar's labels, or nothing for a page without one."""
    labels: list[str] = []
    bar, start = None, 0  # the present bar, and its first label
    for link in islice(body.iter_elements("a"), _LINKS_READ):
        if (label := link.text.strip()) and len(label.encode(errors="replace")) <= _LONGEST_LABEL:
            # The links of one bar meet within three levels, as in `ul > li > span > a`.
            if (its_bar := link.parent.parent.parent) != bar:  # type: ignore[union-attr]
                if len(labels) - start < _FEWEST_LABELS:
                    del labels[start:]
                bar, start = its_bar, len(labels)
            labels.append(label)
            if len(labels) >= _LABELS_KEPT and len(labels) - start >= _FEWEST_LABELS:
                return tuple(labels[:_LABELS_KEPT])
    return tuple(labels if len(labels) - start >= _FEWEST_LABELS else labels[:start])


def navbar_hash(navbar: Navbar) -> str:
    return xxh32_hexdigest("\n".join(navbar).encode(errors="replace"))


def nearly_equal(one: Navbar, other: Navbar) -> bool:
    shorter, longer = sorted((set(one), set(other)), key=len)
    return bool(shorter) and len(shorter & longer) >= _SAME_NAVBAR * len(shorter)
