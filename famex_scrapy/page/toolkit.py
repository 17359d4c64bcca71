"""The parser's other tools, for `render/` and `fields/`. Only this package imports it."""

from turbohtml import Markdown, parse_fragment
from turbohtml.clean import (
    OnDisallowed,
    Policy,
    Sanitizer,
    collapse_whitespace_node,
    strip_comments_node,
)
from turbohtml.detect import LanguageDetection, detect_language

__all__ = [
    "LanguageDetection",
    "Markdown",
    "OnDisallowed",
    "Policy",
    "Sanitizer",
    "collapse_whitespace_node",
    "detect_language",
    "parse_fragment",
    "strip_comments_node",
]
