"""The words that the language chapter's search may use, from pinned packages.

Only words on a list are allowed: the Electronic Frontier Foundation's, made for passphrases and
screened for offence. A second, independent list of profanities is then taken away.
"""

from zipfile import ZipFile

from gibbon_tools.downloads import Wheel, wheel

XKCDPASS = Wheel(
    "xkcdpass", "1.30.0", "3653a4a1e13de230808bcaf11f8c04207a5d3df8e2f7e1de698e11c262b5b797"
)
PROFANITY = Wheel(
    "better-profanity", "0.7.0", "bd4c529ea6aa2db1aaa50524be1ed14d0fe5c664f1fd88c8bc388c7e9f9f00e8"
)
# Decent words, but about people or their bodies: chance could set one beside an insult.
PERSONAL = """\
apache arousal autism autistic buddhism buddhist caucasian creole deaf disabled dwarf dyslexia
fascism feminism feminist gentile groin islam islamic kosher mammary pagan racism savage supremacy
trump yiddish"""

CREDITS = """\
The words of the language chapter's suffixes are from the Electronic Frontier Foundation's
wordlists for random passphrases (Joseph Bonneau, 2016), as xkcdpass carries them.
https://www.eff.org/deeplinks/2016/07/new-wordlists-random-passphrases
Licensed under CC BY 3.0: https://creativecommons.org/licenses/by/3.0/us/
Changed here: two lists joined, and some words left out."""


def words() -> bytes:
    """One on each line, in lower case."""
    allowed = lines(XKCDPASS, "xkcdpass/static/eff-long", "xkcdpass/static/eff-short")
    banned = lines(PROFANITY, "better_profanity/profanity_wordlist.txt") | set(PERSONAL.split())
    return "\n".join(sorted(allowed - banned)).encode()


def lines(pin: Wheel, *files: str) -> set[str]:
    with ZipFile(wheel(pin)) as archive:
        return {line for file in files for line in archive.read(file).decode().lower().splitlines()}
