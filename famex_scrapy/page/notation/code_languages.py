"""Read the language that a highlighter has noted on a code block or around it."""

import re
from itertools import islice

from famex_scrapy.page.tags import Element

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
_ATTRIBUTES = ("data-lang", "data-language", "data-code-language", "data-tagsearch-lang")
_PREFIXED = re.compile(
    r"(?:^|\s)(?:(language|lang)[-:]|highlight-(?:source-|text-)?|mw-highlight-lang-|src-|brush:\s*"
    r"|type-|blob-)([\w+#.-]{1,24})"
)
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9+#._-]{0,23}")
_LEVELS_ABOVE = 6


def language_of_code(code: Element) -> str | None:
    own = [*islice(code.iter_elements(("code", "pre")), 3), code]
    above = [e for e in islice(code.ancestors, _LEVELS_ABOVE) if isinstance(e, Element)]
    for element in own + above:
        classes = (element.attr("class") or "").lower()[:300]
        prefixed = _PREFIXED.findall(classes)
        stated = [(element.attr(name) or "").lower() for name in _ATTRIBUTES]
        stated += [name for prefix, name in prefixed if prefix]
        if not _NO_LANGUAGE.isdisjoint([*stated, *(name for _, name in prefixed)]):
            return None
        if element in own and (name := next(filter(_PLAIN_NAME.fullmatch, stated), None)):
            return name
        # Only a code block's own wrappers are named for its language.
        is_wrapper = element in own or any(word in classes for word in ("highlight", "code"))
        bare = [
            name for name in classes.split() if is_wrapper and (len(name) > 1 or element in own)
        ]
        names = [*stated, *(name for _, name in prefixed), *bare, element.attr("lang") or ""]
        if known := next((name for name in names if name in _KNOWN), None):
            return known
    return None
