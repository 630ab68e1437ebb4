import re
from html.parser import HTMLParser

import pytest

from puzzlekit.draw import direction, formulas, markup, prose

ARABIC = "هو خوارزمية تعلم"
HEBREW = "זה רק מזל"
HARMLESS_TAGS = "div p em strong code pre a ul ol li blockquote table thead tbody tr th td"
HARMLESS_ATTRIBUTES = f"{formulas.ATTRIBUTES} dir href style class lspace rspace"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open, self.tags, self.attributes, self.text = [], set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.open.append(tag)
        self.tags.add(tag)
        self.attributes += attributes

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, text):
        self.text += text


def test_the_form_that_notebooks_have_saved_stays():
    shown = prose.rendered("A **b** $x_1$\n\n| c |\n|---|\n| `d` |")
    assert shown.markup == (
        '<div dir="ltr"><p>A <strong>b</strong> <math display="inline"><mrow><msub><mi>x</mi>'
        "<mn>1</mn></msub></mrow></math></p>\n<table>\n<thead>\n<tr>\n<th>c</th>\n</tr>\n</thead>\n"
        "<tbody>\n<tr>\n<td><code>d</code></td>\n</tr>\n</tbody>\n</table></div>"
    )
    assert shown.text == "A b x_1\n\nc\nd"


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"r + \gamma \max_a Q(s', a)", "r + γ max_a Q(s′, a)"),
        (r"\frac{1}{1-\gamma} = -3", "1/(1 − γ) = −3"),
        (r"2\frac{a}{2b}", "2(a/(2b))"),
        (r"\frac{a}{b}^2", "(a/b)^2"),
        (r"c\sqrt{\ln N}", "c√(ln N)"),
        (r"11^{16} \le 1{,}200^{n+1}", "11^16 ≤ 1,200^(n + 1)"),
        (r"m \pm 2", "m ± 2"),
        (r"\arg\max_a", "arg max_a"),
        ("50% + 1", "50% + 1"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "[a = b; c = d]"),
    ],
)
def test_a_formula_keeps_its_meaning_as_plain_text(tex, text):
    assert prose.rendered(f"${tex}$").text == text


@pytest.mark.parametrize(
    "typed",
    [
        "2*x*y and 2**3 + 4**5",
        "It costs $5 or $10.",
        "5$ or 10$",
        "[a]: b",
        "Q[s](a) < 1",
        "![a](http://b)",
    ],
)
def test_what_only_looks_like_markup_stays_as_typed(typed):
    assert prose.rendered(typed).text == typed
    assert prose.with_plain_formulas(typed) == typed


def test_only_the_formulas_are_made_plain_for_a_spreadsheet():
    typed = "**So** $k = 2$ and $$\\gamma^2$$ cost $5, as $\\pi$ in `$\\pi$` and $\\nope$"
    plain = "**So** k = 2 and γ^2 cost $5, as π in `$\\pi$` and $\\nope$"
    assert prose.with_plain_formulas(typed) == plain


@pytest.mark.parametrize(
    "tex",
    [
        r"\frac{a}",
        "x^",
        r"\left( x",
        r"\nosuchcommand x",
        r"\begin{nothing} x \end{nothing}",
        r"\phantom{hidden}",
        r"\def\a{\a\a}\a",
        r"\newcommand{\a}{\a\a}\a",
        "{" * 900 + "x" + "}" * 900,
        r"\sqrt{" * 60 + "x" + "}" * 60,
    ],
    ids=lambda tex: tex[:20],
)
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed(tex):
    page = Page(prose.rendered(f"So ${tex}$.").markup)
    assert page.text.strip() == f"So ${tex}$."


@pytest.mark.parametrize(
    "typed",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "</div></details></article><!-- <style>",
        "![a](https://example.invalid/a.png) ![b](data:image/png;base64,AA)",
        "[a](javascript:alert(1)) [b](JaVaScRiPt&#58;x) <file:///a> [c](//a/b) [d](data:,x)",
        '[a](https://example.invalid/"onclick="x)',
        '```"><script>\nx\n```',
        r"$\text{</math><script>alert(1)</script>}$ $a<b>c$",
        r"$\text{&#x3C;script&#x3E;}$",
        r"$\href{javascript:alert(1)}{x}$ $\style{position:fixed}{x}$ $\class{answer}{x}$",
        r'$\color{" onclick="x}{y}$ $\rule{999em}{999em}$ $\kern-99em x$ $\unicode{x3C}$',
        r"$\left<script> x \right>$ $\big<img>$",
        '$$x$$ ("><script>)',
        "half a character: \ud83d",
    ],
    ids=lambda typed: ascii(typed[:20]),
)
def test_nothing_in_a_text_can_run_load_or_leave_its_place(typed):
    html = prose.rendered(typed).markup
    page = Page(html.encode().decode())
    assert not page.open
    assert page.tags <= {*HARMLESS_TAGS.split(), *formulas.PARTS, *formulas.TOKENS, "math", "mrow"}
    for name, value in page.attributes:
        assert name in HARMLESS_ATTRIBUTES.split()
        assert name != "style"
        assert name != "href" or value.startswith("https://")
        assert name != "class" or value.startswith("language-")


@pytest.mark.parametrize(
    "start",
    ["word " * 2000, "word " * 20_000, "> " * 40, "| a |\n|---|\n| b | ", "$$a\n# b\n" * 2000],
    ids=["long", "very long", "deep", "a cell too many", "many lines"],
)
def test_no_word_is_lost(start):
    shown = prose.rendered(f"{start}conclusion")
    assert "conclusion" in Page(shown.markup).text
    assert "conclusion" in shown.text


def test_each_paragraph_has_the_direction_of_its_words():
    typed = f"Q-learning {ARABIC} `f(x)`.\n\nמזל is the word for luck here.\n\n- {HEBREW}"
    directions = re.findall(r'<(p|ul|code) dir="(\w+)"', prose.rendered(typed).markup)
    assert directions == [("p", "rtl"), ("code", "ltr"), ("p", "ltr"), ("ul", "rtl")]


def test_a_name_cannot_turn_its_neighbours_round():
    assert direction.isolated("Zoë <b>") == "Zoë &lt;b&gt;"
    assert direction.isolated("ana\u202e\u2069") == "ana"
    assert '<bdi dir="rtl">שרה (12)</bdi>' in markup.table(["name"], [["שרה (12)"]]).markup


@pytest.mark.parametrize(
    ("tex", "signs"),
    [("A = -1", 1), (r"(-1,\ -2) \times -3", 3), ("a - 1", 0), ("f(x) - |y| - 1", 0)],
)
def test_a_minus_is_spaced_as_a_sign_only_where_it_is_one(tex, signs):
    assert prose.rendered(f"${tex}$").markup.count('<mo form="prefix">−') == signs
