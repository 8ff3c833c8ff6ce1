"""The pieces that pages are built from. All text passes through `text`, which keeps it from being read as markup."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias
from xml.sax.saxutils import escape

from reportlab.lib.colors import Color
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import CondPageBreak, Flowable, KeepTogether, Paragraph, Table

from app.core.report.charts import WIDTH
from app.core.report.style import ACCENT, BOLD, INK, MUTED, PALE, REGULAR, RULE, printable

BODY = ParagraphStyle("body", fontName=REGULAR, bulletFontName=REGULAR, fontSize=8, leading=11, textColor=INK)
PROSE = BODY.clone("prose", spaceBefore=2, spaceAfter=3)
STRONG = BODY.clone("strong", fontName=BOLD)
LABEL = BODY.clone("label", textColor=MUTED)
SMALL = LABEL.clone("small", fontSize=7, leading=9.5)
CAPTION = SMALL.clone("caption", spaceBefore=3, spaceAfter=3)
BULLET = BODY.clone("bullet", leftIndent=9, spaceAfter=2, bulletFontSize=8)
FIGURE = STRONG.clone("figure", fontSize=10, leading=12)
HERO = STRONG.clone("hero", fontSize=13, leading=17)
TITLE = STRONG.clone("title", fontSize=19, leading=24, textColor=ACCENT, spaceAfter=6)
CHAPTER = TITLE.clone("chapter", fontSize=14, leading=18, spaceAfter=2)
SECTION = TITLE.clone("section", fontSize=10.5, leading=14, spaceBefore=13, spaceAfter=3)
SUBSECTION = STRONG.clone("subsection", fontSize=8.5, spaceBefore=9, spaceAfter=2)

Cell: TypeAlias = str | Flowable | Sequence[Flowable]
_PADDING = [
    ("FONT", (0, 0), (-1, -1), REGULAR, 8),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ("LEFTPADDING", (0, 0), (-1, -1), 0),
    ("RIGHTPADDING", (0, 0), (-1, -1), 8),
    ("RIGHTPADDING", (-1, 0), (-1, -1), 0),
    ("TOPPADDING", (0, 0), (-1, -1), 1.2),
    ("BOTTOMPADDING", (0, 0), (-1, -1), 1.8),
]


def text(words: str, style: ParagraphStyle = BODY, colour: Color | None = None, bullet: str | None = None) -> Paragraph:
    lines = "<br/>".join(escape(printable(line)) for line in words.strip().splitlines())
    lines = lines.replace(" %", "\N{NO-BREAK SPACE}%").replace("ISO ", "ISO\N{NO-BREAK SPACE}")
    return Paragraph(lines, style.clone(style.name, textColor=colour) if colour else style, bullet)


def section(title: str, body: Sequence[Flowable], room: float = 80) -> list[Flowable]:
    """Nothing where there is no body. It starts a new page where less than `room` is left."""
    return [CondPageBreak(room), text(title, SECTION), *body] if body else []


def unbroken(title: str, body: Sequence[Flowable], style: ParagraphStyle = SECTION) -> list[Flowable]:
    """A section that stays on one page if it fits on one."""
    return [KeepTogether([text(title, style), *body])] if body else []


def subsection(title: str, body: Sequence[Flowable]) -> list[Flowable]:
    return unbroken(title, body, SUBSECTION)


def bullets(lines: Iterable[str]) -> list[Flowable]:
    return [text(line, BULLET, bullet="•") for line in lines]


def facts(pairs: Iterable[tuple[str, str]], across: int = 1, label_width: float = 78) -> list[Flowable]:
    """Labels and their values, `across` pairs to a row. Those without a value are left out."""
    cells = [cell for label, value in pairs if value for cell in (text(label, LABEL), text(value))]
    cells += [""] * (-len(cells) % (2 * across))
    rows = [cells[first : first + 2 * across] for first in range(0, len(cells), 2 * across)]
    return [grid(rows, (label_width, WIDTH / across - label_width) * across)] if rows else []


def table(
    headings: Sequence[str], rows: Sequence[Sequence[Cell]], shares: Sequence[float], numbers: Sequence[int] = ()
) -> list[Flowable]:
    """The columns listed in `numbers` are set to the right. The headings are repeated on each page."""

    def cell(content: Cell, column: int, style: ParagraphStyle) -> Cell:
        if not isinstance(content, str):
            return content
        return text(content, style.clone(style.name, alignment=TA_RIGHT) if column in numbers else style)

    cells = [[cell(heading, column, SMALL) for column, heading in enumerate(headings)]]
    cells += [[cell(content, column, BODY) for column, content in enumerate(row)] for row in rows]
    rules = [
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, MUTED),
        ("LINEBELOW", (0, 1), (-1, -1), 0.25, RULE),
        *(("LEFTPADDING", (n + 1, 0), (n + 1, -1), 10) for n in numbers if n + 1 not in (*numbers, len(shares))),
    ]
    return [grid(cells, shares, rules, repeatRows=1, spaceBefore=4, spaceAfter=3)] if rows else []


def card(columns: Sequence[Sequence[Flowable]], colour: Color) -> Flowable:
    """Columns on a pale ground, with a coloured edge."""
    look = [("BACKGROUND", (0, 0), (-1, -1), PALE), ("LINEBEFORE", (0, 0), (0, -1), 3, colour, "butt")]
    look += [(f"{side}PADDING", (0, 0), (-1, -1), 9) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")]
    return grid([columns], [1] * len(columns), look, spaceBefore=6, spaceAfter=10)


def grid(rows: Sequence[Sequence[Cell]], shares: Sequence[float], look: Sequence[Any] = (), **options: Any) -> Table:
    """As wide as the page. A row moves to the next page whole, unless it is too long for any page."""
    widths = [WIDTH * share / sum(shares) for share in shares]
    return Table(rows, widths, style=[*_PADDING, *look], splitInRow=200, **options)
