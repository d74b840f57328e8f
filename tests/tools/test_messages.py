"""All that a reader sees is a whole message in the catalogue."""

import ast
import io
import re
from html.parser import HTMLParser

import pytest
from babel.messages.pofile import read_po

from gibbon.data.classes import CLASSES
from gibbon.lab import messages
from gibbon_tools.site import PYTHON, SOURCES, read_tree
from gibbon_tools.site.catalogue import (
    TEMPLATE,
    code_messages,
    page_messages,
    rendered_pages,
    template,
)
from gibbon_tools.site.markup import messages_in

SPEAKS_TO_READERS = ("gibbon_page", "gibbon/chapters", "gibbon/lab", "gibbon/worker")
TREES = {
    name: ast.parse(source)
    for folder in SPEAKS_TO_READERS
    for name, source in read_tree(PYTHON, f"{folder}/**/*.py").items()
}
BLANK = re.compile(r"\{(\w+)(?::(\w+))?\}")
ENGLISH = re.compile(r"^[A-Z][a-z]+\b|(^|\s)[a-z]{2,}[,.]? [a-z]{2,}|^ [a-z]{2,}|[“”’]")
# Their texts are selectors, and the names of seeds and of cached work.
FOR_MACHINES = {"closest", "find", "find_all", "matches", "querySelector"}
FOR_MACHINES |= {"cast", "knows", "remember", "rng"}
SHOWN_AS_GIVEN = {"announce", "mention", "notify", "say", "tell", "on_error", "Progress"}
KEY_NAMES = {"End", "Enter", "Escape", "Home", "Page", "Arrow"}
# Selectors, and what speaks only to a programmer, the command line or the language model.
NOT_ON_THE_PAGE = {
    "gibbon_page/controls.py": {"FIELDS", "TAKES_LETTERS"},
    "gibbon_page/presenter.py": {"USES_KEYS"},
    "gibbon/chapters/__init__.py": {"run"},
    "gibbon/chapters/language/settings.py": {"ATTEMPT", "OPENING", "ORDINARY", "QUESTIONS"},
    "gibbon/chapters/code/widget_hand_in.py": {"HEADING", "SETUP"},
    "gibbon/chapters/patch/growth.py": {"aim_of"},  # the page offers its candidates instead
    "gibbon/lab/settings.py": {"UNITS", "allowed", "settle"},
    "gibbon/lab/strokes.py": {"allowed"},
}


def called(node):
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", None) or getattr(node.func, "attr", None)
    return None


def ids_of(call):
    return call.args[: {"tr": 1, "plural": 2}.get(called(call), 0)]


def message_calls():
    """Each call of `tr` or `plural`, with the function or module that it stands in."""
    for name, tree in TREES.items():
        scopes = [tree, *(node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))]
        innermost = {call: scope for scope in scopes for call in ast.walk(scope) if called(call)}
        for call, scope in innermost.items():
            if ids_of(call) and getattr(scope, "name", "") != "plural":
                yield f"{name}:{call.lineno}", call, scope


def names_given(call, scope):
    names = {"n"} if called(call) == "plural" else set()
    for keyword in call.keywords:
        if keyword.arg:
            names.add(keyword.arg)
            continue
        [facts] = [
            node.value
            for node in ast.walk(scope)
            if isinstance(node, ast.Assign | ast.AnnAssign)
            and ast.unparse(getattr(node, "target", None) or node.targets[0]) == keyword.value.id
        ]
        names |= {key.value for key in facts.keys}
    return names


def test_every_id_is_a_literal_whose_blanks_are_given_and_have_formats():
    for place, call, scope in message_calls():
        assert all(isinstance(each, ast.Constant) for each in ids_of(call)), place
        texts = " ".join(each.value for each in ids_of(call))
        blanks = BLANK.findall(texts)
        assert not {"{", "}"} & set(BLANK.sub("", texts)), place
        assert {style for _, style in blanks if style} <= set(messages.FORMATS), place
        named, wanted = {each.arg for each in call.keywords if each.arg}, dict(blanks).keys()
        assert named <= wanted <= names_given(call, scope), place


def bare_english(node, exempt=(), shown=False):
    """Literals outside `tr` that read as English, or that have letters and go onto the page."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        looks = re.search("[a-z]", node.value) if shown else ENGLISH.search(node.value)
        return [node] if looks and node.value not in KEY_NAMES else []
    name = node.targets[0] if isinstance(node, ast.Assign) else None
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or getattr(node, "name", getattr(name, "id", None)) in exempt:
        return []
    if called(node) in ("TypeError", "ValueError"):  # a bug's
        return []
    skipped = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    onto_page = []
    if isinstance(node, ast.Call):
        skipped += node.args[:2] if called(node) in FOR_MACHINES else ids_of(node)
        if called(node) in SHOWN_AS_GIVEN:
            onto_page = node.args
        elif called(node) == "make":
            onto_page = node.args[2:3]
        elif node.args and getattr(node.args[0], "value", None) in ("textContent", "aria-label"):
            onto_page = node.args[1:]
    elif getattr(name, "attr", None) == "textContent":
        onto_page = [node.value]
    elif shown and isinstance(node, ast.IfExp):
        onto_page = [node.body, node.orelse]
    elif shown and isinstance(node, ast.BinOp | ast.JoinedStr):
        onto_page = list(ast.iter_child_nodes(node))
    return [
        found
        for child in ast.iter_child_nodes(node)
        if child not in skipped
        for found in bare_english(child, exempt, child in onto_page)
    ]


def test_python_shows_no_english_but_through_tr():
    assert not [
        f"{name}:{found.lineno} {found.value!r}"
        for name, tree in TREES.items()
        for found in bare_english(tree, NOT_ON_THE_PAGE.get(name, ()))
    ]


@pytest.mark.parametrize(
    "line",
    [
        'STAMPS = {"fooled": "Fooled"}',
        'words = f"{count} to go"',
        'words = share + " sure"',
        'label.textContent = "chance" if marked else ""',
        'make("span", "note", f"{seconds} s")',
        'tr("The nudge is {kind}.", kind="a random one")',
    ],
)
def test_bare_english_is_noticed(line):
    assert bare_english(ast.parse(line))


def test_javascript_shows_no_english_but_through_tr():
    listed = " ".join(message for message, place in code_messages() if place.endswith(".js"))
    for name, source in read_tree(SOURCES, "static/js/*/*.js").items():
        code = re.sub(r"/\*.*?\*/|(^|\s)//[^\n]*", "", source.decode(), flags=re.DOTALL)
        for _, text in re.findall(r"""(["'`])(.*?)\1""", code):
            assert text in listed or not re.search(r"^[A-Z][a-z]+ |[a-z]+ [a-z]+ ", text), name
        for text, blanks in re.findall(r'\btr\(\s*((?:"[^"]*"[\s+]*)*),?\s*(\{.*?\})?', code):
            assert text, f"{name}: an id must be a literal"
            given = re.findall(r"[{,] (\w+)", blanks)
            assert {blank for blank, _ in BLANK.findall(text)} == set(given), name


def code_ids(catalogue):
    return {
        entry.id
        for entry in read_po(io.BytesIO(catalogue))
        if any(place.endswith((".py", ".js")) for place, _ in entry.locations)
    }


def test_the_catalogue_holds_every_message_of_the_code_and_no_other():
    listed = code_ids(TEMPLATE.read_bytes())
    assert listed == code_ids(template(code_messages())), "run `python3 dev.py messages`"
    for place, call, _ in message_calls():  # Babel reads tokens, and could miss a call.
        forms = tuple(each.value for each in ids_of(call))
        assert forms in listed or forms[0] in listed, place


class Words(HTMLParser):
    """A second opinion: each text that is to be translated, and each attribute in English."""

    CODE = ("code", "mi", "pre", "script", "style")
    NOT_WORDS = ("class", "d", "data-functions", "data-settings", "href", "style", "value")

    def __init__(self, html):
        super().__init__()
        self.texts, self.within = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        for name, value in attrs:
            if not self.within and name not in self.NOT_WORDS and ENGLISH.search(value or ""):
                self.texts.append(value)
        if tag in (*self.CODE, *self.within) or ("translate", "no") in attrs:
            self.within.append(tag)

    def handle_endtag(self, tag):
        if tag in self.within:
            self.within.remove(tag)

    def handle_data(self, data):
        if not self.within and re.search("[A-Za-z]{2}", data):
            self.texts.append(data)


def test_every_text_of_every_page_is_in_a_message():
    listed = "\n".join(entry.id for entry in read_po(io.BytesIO(template(page_messages()))))
    texts = {text for _, html in rendered_pages() for text in Words(html).texts}
    assert len(texts) > 1000
    assert not [text for text in texts if re.sub(r"[ \n]+", " ", text).strip() not in listed]
    assert "def pgd_steps" not in listed


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            '<p>See <a href="x">one</a>\n  or <a href="y"><em>two</em></a>.</p>',
            ["See <a>one</a> or <a2><em>two</em></a2>."],
        ),
        (
            """<p><output data-piece data-spec='{"keys": ["seen.0"]}'></output> <b>right</b></p>""",
            ["{seen} <b>right</b>"],
        ),
        ("<p>Use <math><mi>sign</mi><mtext>panda</mtext></math>.</p>", ["Use {math}.", "panda"]),
        ('<nav aria-label="Page"><a>Top</a> <a>End</a></nav>', ["Top", "End", "Page"]),
        ('<p><span class="number">3</span> Walk uphill</p>', ["Walk uphill"]),
        ('<pre>import numpy</pre><dt><code>np</code></dt><p translate="no">Goh</p><!-- no -->', []),
    ],
)
def test_a_page_is_cut_into_whole_messages(html, expected):
    assert [message for message, _ in messages_in(html)] == expected


def test_a_translation_may_move_its_blanks_and_names_the_classes(monkeypatch):
    translations = {name: name.upper() for name in CLASSES}
    translations["{n} of this {truth:class}"] = "{truth:class}: {n}"
    monkeypatch.setitem(messages.LANGUAGE, "messages", translations)
    for name in CLASSES:
        text = messages.tr("{n} of this {truth:class}", n=1200, truth=name)
        assert text == f"{name.upper()}: 1,200"
