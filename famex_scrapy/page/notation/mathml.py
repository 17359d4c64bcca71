"""Write MathML as TeX, also where only MathJax's drawing of it is left."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from famex_scrapy.page.parser import Element

_SYMBOLS = {
    pair[0]: f"\\{pair[1:]}"
    for pair in """∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ±pm ∓mp ×times ÷div
    ⋅cdot ·cdot ∘circ ≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ∞infty
    ∂partial ∇nabla ∈in ∉notin ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∪cup ∩cap ∅emptyset ∀forall
    ∃exists ¬neg ∧wedge ∨vee ⊕oplus ⊗otimes →to ←leftarrow ↔leftrightarrow ⇒Rightarrow ↦mapsto
    ⇐Leftarrow ⇔Leftrightarrow …ldots ⋯cdots ⋮vdots ⋱ddots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil
    ⌉rceil ∣mid ∥parallel ‖| ⊥perp ∠angle ℏhbar ℓell ∖setminus †dagger \\backslash {{ }} %% ## &&
    __ $$ ϵepsilon εvarepsilon ϕphi φvarphi ϑvartheta αalpha βbeta γgamma δdelta ζzeta ηeta θtheta
    ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon χchi ψpsi ωomega ΓGamma ΔDelta
    ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega""".split()
} | {"−": "-", "∗": "*", "′": "'", "″": "''", **dict.fromkeys("\u2061\u2062\u2063\u2064", "")}
_FUNCTIONS = frozenset(
    "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln lg exp lim max min sup inf "
    "det dim gcd ker arg deg Pr".split()
)
_ACCENT_MARKS = {"bar": "¯ˉ‾―_\u0304\u0305", "hat": "^ˆ\u0302", "tilde": "~˜\u0303"}
_ACCENT_MARKS |= {"vec": "→\u20d7", "dot": "˙\u0307", "ddot": "¨\u0308", "overbrace": "⏞"}
_ACCENTS = {mark: command for command, marks in _ACCENT_MARKS.items() for mark in marks}
# By the words in a letter's Unicode name, or in its element's `mathvariant`.
_FONTS = {"double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak", "bold": "mathbf"}
_TOKENS = frozenset({"mi", "mn", "mo", "ms", "mtext"})
_UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom", "none", "mprescripts"})
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_SPECIAL_IN_TEXT = re.compile(r"[{}%#&_$]")
_ONE_ATOM = re.compile(r".|\d+|\\[A-Za-z]+(?:\{[^{}]*\})?")
# MathJax draws these parts in another order than MathML has them.
_SVG_ORDER = {"msubsup": (0, 2, 1)}
_HTML_ORDER = {"msubsup": (0, 2, 1), "mover": (1, 0), "munderover": (1, 2, 0), "mroot": (2, 0)}
_DRAWN_NAME = re.compile(r"mjx-(m(?!ark)\w+|texatom)")
_DRAWN_CODE = re.compile(r"mjx-c([0-9A-F]{2,5})\b")
_HEXADECIMAL = re.compile(r"[0-9A-Fa-f]{2,5}")
# No formula is deeper, and Python's stack is not endless.
_DEEPEST = 60


class _Node(NamedTuple):
    name: str
    element: Element
    children: list[_Node]
    text: str = ""  # of a token


def remove_prefixes(math: Element) -> None:
    """HTML's parser doesn't know <mml:mspace/> as empty, and puts all that follows into it."""
    for element in list(math.iter_elements(include_self=True)):
        element.tag = element.tag.rpartition(":")[2]
        if element.tag in {"mspace", "none", "mprescripts"} and len(element):
            element.insert_after(*element)


def tex_of_mathml(math: Element) -> str:
    return _tex(_mathml_node(math, _DEEPEST))


def tex_of_drawing(container: Element) -> str:
    """*container* is what MathJax 3 or 4 makes of a formula, as HTML or as SVG."""
    return _joined(map(_tex, _drawn_nodes(container, _DEEPEST)))


def _mathml_node(element: Element, room: int) -> _Node:
    name, children = element.tag, [child for child in element if isinstance(child, Element)]
    if name in _TOKENS or not room or not (children or name in _UNSEEN):
        return _Node(name if name in _TOKENS else "mn", element, [], element.text)
    return _Node(name, element, [_mathml_node(child, room - 1) for child in children])


def _drawn_nodes(parent: Element, room: int) -> Iterator[_Node]:
    for element in parent if room else ():
        if not isinstance(element, Element):
            continue
        in_html = _DRAWN_NAME.fullmatch(element.tag)
        name = in_html[1] if in_html else element.attr("data-mml-node")
        if name in _TOKENS:
            yield _Node(name, element, [], _drawn_text(element))
        elif name is None or (name == "munder" and parent.tag == "mjx-box"):  # only a wrapper
            yield from _drawn_nodes(element, room - 1)
        else:
            children = list(_drawn_nodes(element, room - 1))
            order = (_HTML_ORDER if in_html else _SVG_ORDER).get(name, ())
            if order and len(children) > max(order):
                children = [children[at] for at in order]
            if name == "msqrt":  # its sign is drawn as one of its parts
                children = children[1:] if in_html else children[:-1]
            yield _Node(name, element, children)


def _drawn_text(token: Element) -> str:
    parts = list(token.iter_elements(include_self=True))
    codes = [code for part in parts for code in _DRAWN_CODE.findall(part.attr("class") or "")]
    codes += [code for part in parts if _HEXADECIMAL.fullmatch(code := part.attr("data-c") or "")]
    return "".join(chr(int(code, 16)) for code in codes) or token.text


def _tex(node: _Node) -> str:
    name = node.name
    if name in _TOKENS:
        return _token(node)
    if name in _UNSEEN:
        return ""
    parts = [_tex(child) for child in node.children]
    first, second, third = [*parts, "", "", ""][:3]
    base = first if _ONE_ATOM.fullmatch(first) or first[-1:] in ")]|" else f"{{{first}}}"
    mark = node.children[1].text.strip() if len(parts) > 1 else ""
    match name:
        case "mfrac":
            is_stack = (node.element.attr("linethickness") or "1").rstrip("empxt") == "0"
            return f"{{{first} \\atop {second}}}" if is_stack else f"\\frac{{{first}}}{{{second}}}"
        case "msqrt":
            return f"\\sqrt{{{_joined(parts)}}}"
        case "mroot":
            return f"\\sqrt[{second}]{{{first}}}"
        case "mover" if mark in _ACCENTS:
            return f"\\{_ACCENTS[mark]}{{{first}}}"
        case "munder" if _ACCENTS.get(mark) == "bar" or mark == "⏟":
            return f"\\under{'brace' if mark == '⏟' else 'line'}{{{first}}}"
        case "msup" | "mover":
            return base + (second if set(second) == {"'"} else f"^{_argument(second)}")
        case "msub" | "munder":
            return f"{base}_{_argument(second)}"
        case "msubsup" | "munderover":
            return f"{base}_{_argument(second)}^{_argument(third)}"
        case "mmultiscripts":
            at = [*(child.name for child in node.children), "mprescripts"].index("mprescripts")
            return f"{_scripts('{}', parts[at + 1 :])}{_scripts(base, parts[1:at]) or base}"
        case "mfenced":
            opening, closing = (node.element.attr(end) for end in ("open", "close"))
            fences = ["(" if opening is None else opening, ")" if closing is None else closing]
            return ", ".join(parts).join(_SYMBOLS.get(fence, fence) for fence in fences)
        case "mtr" | "mlabeledtr":
            return " & ".join(parts)
        case "mtable":
            return "\\begin{matrix} " + " \\\\ ".join(parts) + " \\end{matrix}"
        case "semantics" | "maction":
            return first
    return _joined(parts)


def _scripts(base: str, parts: list[str]) -> str:
    """*parts* are subscripts and superscripts in turn. Only the first pair stands on the *base*."""
    signed = [f"{'_^'[n % 2]}{_argument(part)}" if part else "" for n, part in enumerate(parts)]
    pairs = "{}".join(filter(None, ("".join(signed[n : n + 2]) for n in range(0, len(parts), 2))))
    return pairs and base + pairs


def _token(node: _Node) -> str:
    text = " ".join(node.text.split())
    if node.name == "mtext" and text:
        return "\\text{" + _SPECIAL_IN_TEXT.sub(r"\\\g<0>", node.text.replace("\\", "")) + "}"
    if text in _FUNCTIONS:
        return f"\\{text}"
    if node.name != "mn" and len(text) > 1 and text.isascii() and text.isalpha():
        return f"\\mathrm{{{text}}}"
    return _joined(_symbol(character, node.element.attr("mathvariant") or "") for character in text)


def _symbol(character: str, variant: str) -> str:
    if character not in _SYMBOLS and character.isalnum() and not character.isascii():
        variant = unicodedata.name(character, "").lower() or variant
        character = unicodedata.normalize("NFKC", character)
    symbol = _SYMBOLS.get(character, character)
    font = next((command for word, command in _FONTS.items() if word in variant), None)
    return f"\\{font}{{{symbol}}}" if font else symbol


def _argument(tex: str) -> str:
    return tex if len(tex) == 1 else f"{{{tex}}}"


def _joined(parts: Iterable[str]) -> str:
    """A letter must not run on from a command."""
    joined: list[str] = []
    for part in filter(None, parts):
        is_glued = joined and part[0].isalpha() and _ENDS_IN_COMMAND.search(joined[-1][-30:])
        joined.append(f" {part}" if is_glued else part)
    return "".join(joined)
