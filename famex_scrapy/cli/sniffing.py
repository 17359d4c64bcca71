"""Tell what a saved file is by its start. A mirror's files have any name that a URL can have."""

import codecs
import mimetypes
import re

SNIFFED_SIZE = 4096

_HTML_NAME = re.compile(r"\.(?:[sx]?html?|jhtml|php|aspx?|jspx?|cfm|do|action)(?:[?@].*)?$", re.I)
_PROLOGUE = r"(?>\s|<\?xml[^>]*>|<!--.*?-->)*+"
_DOCUMENT = re.compile(rf"{_PROLOGUE}<(?:!doctype html|html|head|body)[\s>]", re.I | re.S)
_FRAGMENT = re.compile(
    rf"{_PROLOGUE}<(?:a|b|br|div|font|h1|iframe|link|meta|p|script|style|table|title)[\s>]",
    re.I | re.S,
)
_LATE_START = re.compile(r"<!doctype html|<html|<head|<body", re.I)
_QUERY = re.compile(r"[?@].*")


def is_html(name: str, start: bytes) -> bool:
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = start.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    if _HTML_NAME.search(name) or _DOCUMENT.match(text):
        return True
    # Scripts and Markdown may quote or open with a tag, and their names say what they are.
    name = _QUERY.sub("", name).lower()
    if mimetypes.guess_type(name)[0] or name.endswith((".md", ".map", ".vue")) or "\0" in text:
        return False
    return bool(_FRAGMENT.match(text) or ("." not in name and _LATE_START.search(text)))


def is_mhtml(start: bytes) -> bool:
    head = start.replace(b"\r", b"").partition(b"\n\n")[0].lower()
    is_related = b"multipart/related" in head or b"content-location:" in head
    return is_related and bool(re.search(rb"^mime-version:", head, re.M))
