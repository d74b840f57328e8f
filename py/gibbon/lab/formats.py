"""Numbers as a reader sees them. This module also runs in the page, on MicroPython."""

import math

from gibbon.lab.language import LANGUAGE

TIE = 1e-9  # rounds a half upwards
MOST_NINES = 5  # decimals of a percentage; float32 can resolve no more
FULL_WIDTH = 0xFEE0  # how far Unicode's wide forms stand from ASCII


def localised(digits: str) -> str:
    """An English numeral, such as 1,600 or 99.5%, as the reader's language writes it."""
    whole, point, fraction = digits.rstrip("%").partition(".")
    written: str = (
        whole.replace(",", LANGUAGE["group"]) + (point and LANGUAGE["decimal"]) + fraction
    )
    return LANGUAGE["percent"].replace("{}", written) if digits.endswith("%") else written


def percent(share: float) -> str:
    """Whole per cents, with a decimal near the ends so that "0%" and "100%" mean none and all."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return confidence(share)
    return localised(f"{share + TIE:.0%}")


def confidence(share: float) -> str:
    """A network is never quite certain, so this never rounds to 0% or 100%."""
    if share < 0.001:
        return "<" + localised("0.1%")
    return ">" + localised("99.9%") if share > 0.999 else localised(f"{share + TIE:.1%}")


def nines(share: float) -> str:
    """A confidence with enough decimals to tell 99.99% from 99.9%, and never rounded up."""
    if share < 0.99:
        return percent(share)
    doubt = max(100 * (1 - share), 10.0**-MOST_NINES)
    decimals = min(max(-math.floor(math.log10(doubt)), 1), MOST_NINES)
    return localised(f"{100 - math.ceil(doubt * 10**decimals - 1e-6) / 10**decimals:.{decimals}f}%")


def number(value: float) -> str:
    size = abs(value)
    if size == int(size) or size >= 100:
        digits = f"{round(size):,}" if size >= LANGUAGE["grouped_from"] else str(round(size))
    else:
        digits = f"{size:.3g}"
    return "−" + localised(digits) if value < 0 else localised(digits)


def typed_number(text: str) -> float:
    """A number as people type it: with a decimal point or comma, and in full-width digits too."""
    plain = "".join(
        [chr(ord(sign) - FULL_WIDTH) if "！" <= sign <= "～" else sign for sign in text]
    )
    plain = plain.replace("。", ".").replace("−", "-").strip()
    for mark in (",", LANGUAGE["group"]):
        whole, found, fraction = plain.partition(mark)
        if found and len(fraction) == 3 and whole.strip("-0"):
            raise ValueError  # 1,500 is one and a half to some readers
    return float(plain.replace(",", "."))
