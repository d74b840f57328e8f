"""Every text that Python shows a reader passes through `tr` or `plural`, whole.

The English is the message's id in the catalogue. A blank is `{name}`, or `{name:format}` with one
of FORMATS. This module also runs in the page, on MicroPython.
"""

from gibbon.lab.formats import confidence, localised, nines, number, percent
from gibbon.lab.language import LANGUAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

FAR_PAST = 2  # times the way to a border: where bars end, and words take over


def tr(message: str, **blanks: "Any") -> str:
    return filled(LANGUAGE["messages"].get(message, message), blanks)


def plural(one: str, many: str, n: int, **blanks: "Any") -> str:
    """The wording that suits a count, which either may show as `{n}`."""
    blanks["n"], forms = n, LANGUAGE["counted"].get(one)
    if forms is None:
        return filled(one if n == 1 else many, blanks)
    count = int(abs(n))
    return filled(forms[int(LANGUAGE["plurals"][min(count, 100 + count % 100)])], blanks)


def together(sentences: list[str]) -> str:
    """One after another. Full-width stops, as Chinese has, carry their own space."""
    text = " ".join(sentences)
    for stop in "。！？":
        text = text.replace(stop + " ", stop)
    return text


def filled(template: str, blanks: "dict[str, Any]") -> str:
    text, *pieces = template.split("{")
    for piece in pieces:
        blank, _, rest = piece.partition("}")
        name, _, style = blank.partition(":")
        value = blanks[name]
        text += FORMATS[style or ("text" if isinstance(value, str) else "number")](value) + rest
    return text


def class_label(name: str, form: int = 0) -> str:
    """What a reader calls a class. ImageNet's thousand keep their own names."""
    return CLASS_FORMS[name]()[form] if name in CLASS_FORMS else name


def levels(count: int) -> str:
    """ε in grey levels, with its size on the papers' 0-to-1 scale."""
    sizes = {"fraction": localised(f"{count / 255:.3f}"), "share": localised(f"{count / 255:.1%}")}
    return plural(
        "{n} level = {fraction} = {share}", "{n} levels = {fraction} = {share}", count, **sizes
    )


def way(share: float) -> str:
    """The way to a border. From just beside one, any nudge goes thousands of per cent."""
    if share < 0:
        return tr("wrong way")
    return tr("far past") if share > FAR_PAST else percent(share)


def slope(rise: float) -> str:
    if not rise:
        return tr("no slope at all")
    if abs(rise) < 0.01:
        return tr("a very faint slope")
    return tr("a slope of {rise}", rise=rise)


FORMATS: "dict[str, Callable[[Any], str]]" = {
    "class": class_label,
    "a_class": lambda name: class_label(name, 1),
    "the_class": lambda name: class_label(name, 2),
    "this_class": lambda name: class_label(name, 3),
    "classes": lambda name: class_label(name, 4),
    "confidence": confidence,
    "degrees": lambda angle: number(angle) + "°",
    "hundredths": lambda count: LANGUAGE["percent"].replace("{}", number(count)),
    "levels": levels,
    "moved": lambda size: tr("the nudge") if size else tr("no pixel moved"),
    "nines": nines,
    "number": number,
    "percent": percent,
    "pixels": lambda count: plural("{n} pixel", "{n} pixels", count),
    "slope": slope,
    "text": str,
    "way": way,
    "yes_no": lambda verdict: tr("YES") if verdict == "YES" else tr("NO"),
}
# A translation may ask for a class with its article or in the plural, which depend on its gender.
CLASS_FORMS: "dict[str, Callable[[], tuple[str, ...]]]" = {
    "panda": lambda: (tr("panda"), tr("a panda"), tr("the panda"), tr("this panda"), tr("pandas")),
    "gibbon": lambda: (
        tr("gibbon"),
        tr("a gibbon"),
        tr("the gibbon"),
        tr("this gibbon"),
        tr("gibbons"),
    ),
    "teapot": lambda: (
        tr("teapot"),
        tr("a teapot"),
        tr("the teapot"),
        tr("this teapot"),
        tr("teapots"),
    ),
    "ostrich": lambda: (
        tr("ostrich"),
        tr("an ostrich"),
        tr("the ostrich"),
        tr("this ostrich"),
        tr("ostriches"),
    ),
}
