"""A formula in LaTeX, which anyone may have typed, as MathML or as plain text.

latex2mathml trusts its input: it copies tags and links into its output, and it expands macros
without a bound. So it sees only commands that we know, and we write its tree out ourselves.
"""

import itertools
import re
from html import escape, unescape
from typing import NamedTuple
from xml.etree.ElementTree import Element

MAX_LENGTH = 2000  # characters
MAX_DEPTH = 40  # of the elements within each other

# Besides these, a formula may have any command that stands for one symbol, such as \gamma.
COMMANDS = r"""
    frac dfrac tfrac binom sqrt left right middle big Big bigg Bigg bigl bigr Bigl Bigr begin end
    max min argmax argmin sup inf lim log ln exp sin cos tan tanh det Pr mod bmod operatorname
    text textbf textit textrm texttt mathbb mathbf mathcal mathit mathrm mathsf mathtt boldsymbol
    overset underset stackrel boxed limits displaystyle textstyle quad qquad hline
"""
# Some attributes that could do harm are not among these: href, style, height and the colours.
ATTRIBUTES = """
    accent display displaystyle fence form linethickness mathvariant maxsize minsize movablelimits
    scriptlevel stretchy width
"""
PARTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2}
PARTS |= {"msubsup": 3, "munderover": 3}  # how many children each must have
TOKENS = ("mi", "mn", "mo", "mtext")  # the elements that hold text
GROUPS = ("math", "mrow", "mstyle", "mspace", "msqrt", "menclose", "mtable", "mtr", "mtd")

SEVERAL_LINES = re.compile(r"\\(begin|end)\s*\{(align|aligned|equation|eqnarray|gather|split)\*?\}")
ENVIRONMENT = re.compile(r"\\begin\s*\{(?!(align\*|array|cases|[bpv]?matrix)\})")
SPACED = "=≠<>≤≥≈∼∝≡∈←→⇒⟹⟵⟶+−±×·⋅∣"  # the operators that plain text has between spaces
SIGNS = frozenset("+−±")
BEFORE_A_TERM = frozenset(f"{SPACED}([{{,;/")
ACCENTS = {"¯": "\u0304", "―": "\u0304", "^": "\u0302", "~": "\u0303", "→": "\u20d7"}
UNDERBRACE = "border-bottom:1.5px solid;border-radius:0 0 .5em .5em;padding:0 .15em .3em"
# A root's sign hangs from the top of what it covers. Over a low letter, it would hang too low.
STRUT = '<mspace height="0.75em"></mspace>'


class Formula(NamedTuple):
    mathml: str
    text: str


def converted(tex: str, is_block: bool = False) -> Formula | None:
    """A formula in both forms; or None, if it is not valid or has a command that we do not know."""
    from latex2mathml.converter import convert_to_element

    if len(tex) > MAX_LENGTH:
        return None
    tex = _tidied(tex)
    if ENVIRONMENT.search(tex) or not all(map(_is_known, re.findall(r"\\([A-Za-z]+|.)", tex))):
        return None
    try:
        tree = convert_to_element(tex, display="block" if is_block else "inline")
    except Exception:  # its errors have no common base, and some are Python's own
        return None
    if not _is_valid(tree, depth=0):
        return None
    _mark_signs(tree)
    return Formula(_mathml(tree), " ".join(_text(tree).split()))


def _tidied(tex: str) -> str:
    """The formula in the forms that latex2mathml reads."""
    tex = SEVERAL_LINES.sub(r"\\\1{align*}", tex)
    tex = tex.replace(r"\not=", r"\neq ").replace(r"\arg\m", r"\argm")
    tex = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", tex)
    if "\\\\" in tex and r"\begin" not in tex:
        tex = rf"\begin{{matrix}}{tex}\end{{matrix}}"
    return re.sub(r"(?<!\\)%", r"\\%", tex)  # a student means per cent, and not a comment


def _is_known(command: str) -> bool:
    from latex2mathml.symbols_parser import convert_symbol

    return (
        not command.isalpha() or command in COMMANDS.split() or bool(convert_symbol(f"\\{command}"))
    )


def _is_valid(element: Element, depth: int) -> bool:
    if depth > MAX_DEPTH or element.tag not in (*PARTS, *TOKENS, *GROUPS):
        return False
    if element.tag in PARTS and len(element) != PARTS[element.tag]:
        return False
    return all(_is_valid(child, depth + 1) for child in element)


def _own_text(element: Element) -> str:
    """The characters of a token, which latex2mathml keeps as references such as &#x003B3;."""
    text = re.sub(r"&#x[0-9A-Fa-f]{1,6};", lambda match: unescape(match[0]), element.text or "")
    return re.sub(r"\\([%_&#$])", r"\1", text)


def _is_prime(text: str) -> bool:
    return set(text) <= set("′″‴")


def _is_function_name(element: Element) -> bool:
    return element.tag in ("mi", "mo") and bool(re.fullmatch(r"[A-Za-z\s]{2,}", _own_text(element)))


# MathML


def _mark_signs(tree: Element) -> None:
    """A browser spaces the minus in "A = −1" as a subtraction, unless it is told otherwise."""
    for row in tree.iter():
        if row.tag not in GROUPS:
            continue
        visible = [child for child in row if len(child) or _own_text(child).strip()]
        for before, element in itertools.pairwise(visible):
            if _own_text(element) in SIGNS and _own_text(before) in BEFORE_A_TERM:
                element.set("form", "prefix")


def _mathml(element: Element) -> str:
    if element.tag == "msup" and _is_prime(_text(element[1])):  # which a font raises by itself
        prime = f'<mo lspace="0" rspace="0">{_text(element[1])}</mo>'
        return f"<mrow>{_mathml(element[0])}{prime}</mrow>"
    if element.tag == "munder" and _own_text(element[1]) == "⏟":  # which Chromium cuts short
        return f'<mrow style="{UNDERBRACE}">{_mathml(element[0])}</mrow>'
    tag = element.tag
    attributes = {name: value for name, value in element.items() if name in ATTRIBUTES.split()}
    if _is_function_name(element):  # or else "ln N" would have no space in it
        tag = "mo"
        attributes |= {"lspace": "0.1em", "rspace": "0.17em"}
    if _own_text(element) == "±":  # which latex2mathml takes for a letter
        tag = "mo"
    if tag == "mo":
        attributes |= _operator_attributes(element)
    if tag == "mover" and _own_text(element[1]) in ACCENTS:
        attributes["accent"] = "true"
    if tag == "mrow" and len(element) == 1 and _own_text(element[0]) == ",":  # as in 1{,}000
        return "<mtext>,</mtext>"
    if element.get("columnalign") in ("left", "right"):  # Chromium knows only the style
        side = element.get("columnalign")
        attributes["style"] = f"text-align:{side};text-align:-webkit-{side}"
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    inner = escape(_own_text(element)) + "".join(map(_mathml, element))
    if tag == "msqrt":
        inner += STRUT
    return f"<{tag}{written}>{inner}</{tag}>"


def _operator_attributes(element: Element) -> dict[str, str]:
    """What a browser must be told, to draw an operator as TeX does."""
    if _own_text(element) == "/":
        return {"lspace": "0", "rspace": "0"}
    if _own_text(element) == "¯":
        return {"stretchy": "false"}
    return {}


# Plain text


def _text(element: Element) -> str:
    parts = [_text(child) for child in element]
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            return _own_text(element)
        case "mspace":
            return "" if element.get("width", "").startswith(("negative", "-")) else " "
        case "mfrac" if element.get("linethickness") == "0":
            return f"{parts[0]} choose {parts[1]}"
        case "mfrac":
            return f"{_grouped(element[0], parts[0])}/{_grouped(element[1], parts[1])}"
        case "msqrt":
            return f"√({_row(element, parts).strip()})"
        case "mroot":
            return f"({parts[0].strip()})^(1/{_grouped(element[1], parts[1])})"
        case "mover" if parts[1] in ACCENTS:
            return _grouped(element[0], parts[0]) + ACCENTS[parts[1]]
        case "mtable":
            return f"[{'; '.join(part.strip() for part in parts)}]"
        case "mtr":
            return _table_row(element, parts)
        case tag if tag in PARTS:
            return _with_scripts(element, parts)
    return _row(element, parts)


def _with_scripts(element: Element, parts: list[str]) -> str:
    """Such as x_i^2."""
    signs = "^" if element.tag in ("msup", "mover") else "_^"
    text = parts[0].strip()
    if _core(element[0]).tag in ("mfrac", "mrow") and not text.endswith((")", "]")):
        text = _grouped(element[0], text)
    for sign, script, part in zip(signs, element[1:], parts[1:], strict=False):
        text += part if _is_prime(part) else sign + _grouped(script, part)
    return text


def _table_row(row: Element, parts: list[str]) -> str:
    is_one_equation = len(row) > 0 and row[0].get("columnalign") == "right"
    return (" " if is_one_equation else ", ").join(part.strip() for part in parts)


def _row(row: Element, parts: list[str]) -> str:
    """The parts one after another, with the spaces and brackets that keep their meaning."""
    if len(parts) == 1:
        return parts[0]
    text = ""
    for index, (child, part) in enumerate(zip(map(_core, row), parts, strict=True)):
        following = parts[index + 1] if index + 1 < len(parts) else ""
        before = text.rstrip()
        starts_a_term = not before or before[-1] in f"{SPACED}([{{,"
        ends_a_term = not following.strip() or following[0] in f"{SPACED})]}},."
        if child.tag in ("mo", "mi") and part and part in SPACED:
            text += part if starts_a_term and part in "+−±" else f" {part} "
        elif child.tag == "mo" and part == ",":
            is_in_number = text[-1:].isdigit() and re.match(r"\d{3}", following)
            text += "," if is_in_number else ", "
        elif child.tag == "mfrac" and not (starts_a_term and ends_a_term):
            text += f"({part})"
        elif _is_function_name(child) or child.tag in PARTS:
            needs_space_before = re.match(r"[\w)\]]", text[-1:]) and re.match("[a-z]{2}|∑|∏", part)
            needs_space_after = following[:1].isalnum()
            text += f" {part}" if needs_space_before else part
            text += " " if needs_space_after else ""
        else:
            text += part
    return text


def _core(element: Element) -> Element:
    """An element without the groups that hold nothing else."""
    while element.tag in ("mrow", "mstyle") and len(element) == 1:
        element = element[0]
    return element


def _grouped(element: Element, text: str) -> str:
    """The text of an element, in brackets unless it is one number, letter or word."""
    text = text.strip()
    is_one_thing = _core(element).tag in TOKENS and " " not in text
    return text if is_one_thing or len(text) <= 1 else f"({text})"
