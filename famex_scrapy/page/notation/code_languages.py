"""Read the language that a highlighter has noted on a code block or around it."""

import re
from functools import lru_cache
from itertools import islice

from famex_scrapy.page.parser import Element

# A bare class, or any name on a wrapper, counts only if it is one of these: "lang-en" is none.
_KNOWN = frozenset(
    """ada apache asm awk bash bat batch c c# c++ clojure cmake cmd coffeescript console cpp
    crystal cs csharp css csv cuda dart diff django docker dockerfile elisp elixir elm
    emacs-lisp erlang fish fortran fsharp glsl go golang gradle graphql groovy haskell hcl
    html html+django http ini ipython ipython3 java javascript jinja js json json5 jsonc jsx
    julia kotlin latex less lisp lua make makefile markdown matlab md mermaid mysql nginx nim
    nix objc objective-c objectivec ocaml pascal perl php plsql postgresql powershell prolog
    properties proto protobuf ps1 py py3 pycon python python3 r racket rb rst ruby rust sass
    scala scheme scss sh shell shell-session smalltalk solidity sql svelte swift tcl terraform
    tex toml ts tsx typescript vb vbnet verilog vhdl vim vue xml yaml yml zig zsh""".split()
)
_NO_LANGUAGE = frozenset("auto default none nohighlight plain plaintext text txt undefined".split())
_ATTRIBUTES = ("data-lang", "data-language", "data-code-language", "data-tagsearch-lang", "lang")
_STATING = frozenset(_ATTRIBUTES)
_PREFIXED = re.compile(
    r"(?:^|\s)(?:(language|lang)[-:]|highlight-(?:source-|text-)?|mw-highlight-lang-|src-|brush:\s*"
    r"|type-|blob-)([\w+#.-]{1,24})"
)
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9+#._-]{0,23}")
_LEVELS_ABOVE = 6


def language_of_code(code: Element) -> str | None:
    own = [*islice(code.iter_elements(("code", "pre")), 3), code]
    above = list(islice(code.ancestors, _LEVELS_ABOVE))
    for element in own + above:
        if isinstance(element, Element) and (attributes := element.attrs):
            stated = () if _STATING.isdisjoint(attributes) else (*map(element.attr, _ATTRIBUTES),)
            language = _noted(element.attr("class") or "", stated, is_own=element in own)
            if language is not None:
                return language or None
    return None


@lru_cache(maxsize=1 << 10)  # a site's code blocks all have the same few classes
def _noted(classes: str, values: tuple[str | None, ...], *, is_own: bool) -> str | None:
    """Return the language that one element notes, or "" if it notes that there is none."""
    classes, (*stated, lang) = classes.lower()[:300], [(v or "").lower() for v in values or [""]]
    prefixed = _PREFIXED.findall(classes)
    stated += [name for prefix, name in prefixed if prefix]
    names = [*stated, *(name for _, name in prefixed)]
    if not _NO_LANGUAGE.isdisjoint(names):
        return ""
    if is_own and (name := next(filter(_PLAIN_NAME.fullmatch, stated), None)):
        return name
    # Only a code block's own wrappers are named for its language.
    if is_own or "highlight" in classes or "code" in classes:
        names += [name for name in classes.split() if len(name) > 1 or is_own]
    return next((name for name in [*names, lang] if name in _KNOWN), None)
