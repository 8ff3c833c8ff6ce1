"""The report's fonts and colours, and what becomes of text that the fonts cannot show."""

import unicodedata

from reportlab.lib.colors import HexColor
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from app.core.paths import RESOURCES
from app.core.verdict import VerdictName

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
_FONTS = [TTFont(name, RESOURCES / "fonts" / f"{name}.ttf") for name in (REGULAR, BOLD)]
for _font in _FONTS:
    pdfmetrics.registerFont(_font)
_IN_BOTH = set.intersection(*(set(font.face.charToGlyph) for font in _FONTS))

INK, MUTED, RULE, PALE = (HexColor(code) for code in ("#1b2430", "#5a6572", "#ccd2d9", "#f1f3f6"))
ACCENT, ALERT = HexColor("#17406b"), HexColor("#b3261e")
# Far apart in lightness as well as in hue, so that they still differ when printed in grey.
MEASURED, VIRTUAL, VIRTUAL_BAND = HexColor("#10294a"), HexColor("#e07b12"), HexColor("#fbe3c6")
VERDICT_COLOURS: dict[VerdictName, HexColor] = {
    "fix": ALERT,
    "defer": MUTED,
    "wait": HexColor("#946200"),
    "move": HexColor("#0b63b6"),
    "complete": HexColor("#00745a"),
}


def printable(text: str) -> str:
    """One line, with each character that would be lost or misplaced spelt out as its code point."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    return line if line.isascii() and line.isprintable() else "".join(map(_shown, line))


def fitted(text: str, font: str, size: float, width: float) -> str:
    """One printable line, cut short with an ellipsis where it is wider than `width`."""
    line = printable(text)
    if pdfmetrics.stringWidth(line, font, size) <= width:
        return line
    line = line[: int(4 * width / size)]
    while pdfmetrics.stringWidth(f"{line}…", font, size) > width:
        line = line[:-1]
    return f"{line}…"


def _shown(character: str) -> str:
    code = ord(character)
    # reportlab sets right-to-left scripts backwards, and cannot map characters beyond 16 bits back to text.
    sound = code <= 0xFFFF and unicodedata.bidirectional(character) not in ("R", "AL") and character.isprintable()
    return character if sound and code in _IN_BOTH else f"[U+{code:04X}]"
