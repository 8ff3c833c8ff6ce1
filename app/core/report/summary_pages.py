"""The report's opening: every U-value with its standing, each element's mean, and a place to sign."""

from reportlab.lib.colors import Color
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, KeepTogether, Spacer

from app.core.report import wording
from app.core.report.blocks import (
    BODY,
    CAPTION,
    FIGURE,
    LABEL,
    PROSE,
    SMALL,
    STRONG,
    TITLE,
    Cell,
    card,
    facts,
    grid,
    section,
    table,
    text,
)
from app.core.report.photos import photo_grid
from app.core.report.style import ALERT, INK, MUTED, REGULAR, VERDICT_COLOURS
from app.core.survey.model import Survey
from app.core.survey.overview import ElementRow, Overview, PositionRow, Standing
from app.core.units import Units, format_number, unit_of

UNTITLED = "In-situ U-value report"
# Each standing's name, its colour, and what it means to a reader.
KEY: dict[Standing, tuple[str, Color, str]] = {
    "measured": (
        "Measured",
        VERDICT_COLOURS["complete"],
        "The measured heat flux meets the ISO 9869-1 criteria as implemented in fluxhop.",
    ),
    "model_assisted": (
        "Model-assisted",
        VERDICT_COLOURS["move"],
        "Estimated by a model that was calibrated on a shorter measurement and passed its reliability tests. "
        "It is not an ISO 9869-1 measurement.",
    ),
    "provisional": (
        "Provisional",
        VERDICT_COLOURS["wait"],
        "In brackets. The measurement is not yet long or steady enough, and the value may change. "
        "It is not an ISO 9869-1 measurement.",
    ),
}
INTERVALS = (
    "U is air to air. Each 90 % interval covers the method or the model, and the instruments' stated errors. "
    "It does not cover the plate's contact, or how typical the spot is. "
    "Virtual hours are heat flux computed from the temperatures, where no plate measured it."
)


class PageOf(Flowable):
    """The number of the page on which a position starts. It is filled in once that page is reached."""

    def __init__(self, position: str) -> None:
        super().__init__()
        self._position = position

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        self.width, self.height = width, BODY.leading
        return self.width, self.height

    def draw(self) -> None:
        self.canv.linkRect("", self._position, (0, 0, self.width, self.height), relative=1, thickness=0)
        self.canv.translate(self.width, BODY.leading - BODY.fontSize)
        self.canv.doForm(self._position)

    @staticmethod
    def fill_in(canvas: Canvas, position: str) -> None:
        page = str(canvas.getPageNumber())
        canvas.beginForm(position, -40, -5, 0, 15)
        canvas.setFont(REGULAR, BODY.fontSize)
        canvas.setFillColor(MUTED)
        canvas.drawRightString(0, 0, page)
        canvas.endForm()


def summary_pages(survey: Survey, seen: Overview, units: Units) -> list[Flowable]:
    about = [
        ("Site", survey.site),
        ("Client", survey.client),
        ("Surveyor", survey.surveyor),
        ("Purpose", survey.purpose),
        ("Readings", wording.period(seen.span) if seen.span else ""),
    ]
    return [
        *([text(UNTITLED, LABEL)] if survey.title.strip() else []),
        text(survey.title.strip() or UNTITLED, TITLE),
        *([card([[text(wording.SIMULATED, STRONG, ALERT)]], ALERT)] if survey.simulated else []),
        *facts(about),
        *section("Results", [*_positions(seen, units), *_key(seen), text(INTERVALS, CAPTION)]),
        *section("Elements", _elements(seen, units)),
        _signature(survey),
        *section("Notes on the survey", [text(survey.notes, PROSE)] if survey.notes.strip() else []),
        *section("Photos of the site", photo_grid(survey.photos), room=220),
    ]


def _positions(seen: Overview, units: Units) -> list[Flowable]:
    rows = [
        (
            [
                text(row.position.name, STRONG),
                text(f"{row.element.name} · {row.position.temperatures} temperatures", SMALL),
            ],
            _figure(row.headline.u.value if row.headline else None, row.standing, units),
            wording.interval(row.headline.u, units) if row.headline else "–",
            _verdict(row),
            f"{row.measured_hours:.0f}",
            f"{row.virtual_hours:.0f}",
            PageOf(row.position.id),
        )
        for row in seen.positions
    ]
    u = f"U\n{unit_of('u', units).symbol}"
    headings = ("Position and element", u, "90 % interval", "Verdict", "Hours\nmeasured", "Hours\nvirtual", "Page")
    return table(headings, rows, (140, 60, 76, 116, 46, 33, 22), numbers=(4, 5, 6))


def _figure(u: float | None, standing: Standing | None, units: Units) -> Cell:
    if u is None:
        return "–"
    number = format_number(u, "u", units)
    return text(f"({number})", colour=MUTED) if standing == "provisional" else text(number, FIGURE, INK)


def _verdict(row: PositionRow) -> Cell:
    if row.standing and row.headline:
        name, colour, _ = KEY[row.standing]
        measured = row.standing == "measured"
        basis = f"ISO 9869-1, {row.headline.method.lower()}" if measured else "Not an ISO measurement"
        return [text(name, STRONG, colour), text(basis, SMALL)]
    why = {"fix": "A fault in the set-up", "defer": "Gradient too low"}
    name = row.verdict.name if row.verdict else ""
    colour = ALERT if name == "fix" else MUTED
    return [text("No result", STRONG, colour), text(why.get(name, "Too few usable readings"), SMALL)]


def _key(seen: Overview) -> list[Flowable]:
    used = {row.standing for row in seen.positions}
    rows = [
        (text(name, SMALL, colour), text(meaning, SMALL))
        for standing, (name, colour, meaning) in KEY.items()
        if standing in used
    ]
    return [grid(rows, (1, 6.5), spaceBefore=3)] if rows else []


def _elements(seen: Overview, units: Units) -> list[Flowable]:
    """Only where some element has several positions: otherwise it would repeat the results."""
    if all(len(row.positions) == 1 for row in seen.elements):
        return []
    u = unit_of("u", units).symbol
    headings = ("Element", f"Mean U\n{u}", "Lowest to highest", "Standard\ndeviation", "The mean is of", "Design U")
    return table(headings, [_element(row, units) for row in seen.elements], (140, 60, 76, 48, 129, 40), numbers=(5,))


def _element(row: ElementRow, units: Units) -> list[Cell]:
    low, high, deviation, design = (
        format_number(value, "u", units) for value in (row.low, row.high, row.deviation, row.element.physics.design_u)
    )
    others = len(row.positions) - len(row.counted)
    left_out = [text(f"Left out: {others} with no final result", SMALL)] if others and row.counted else []
    return [
        text(row.element.name, STRONG),
        _figure(row.mean, row.standing, units),
        f"{low} to {high}" if len(row.counted) > 1 else "–",
        deviation,
        [text(row.basis or "No result"), *left_out],
        design,
    ]


def _signature(survey: Survey) -> Flowable:
    entries = [text(survey.surveyor), "", "", "", ""]
    labels = [text(label, SMALL) if label else "" for label in ("Surveyor", "", "Signature", "", "Date")]
    look = [("LINEABOVE", (column, 1), (column, 1), 0.6, MUTED) for column in (0, 2, 4)]
    return KeepTogether([Spacer(0, 28), grid([entries, labels], (9, 1, 9, 1, 5), look)])
