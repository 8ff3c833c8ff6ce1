"""The PDF report of a survey."""

import io
from datetime import date
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, PageBreak, PageTemplate

from app.core.progress import SILENT, Progress
from app.core.report.blocks import CHAPTER, text
from app.core.report.charts import WIDTH
from app.core.report.output import require_current, write_output
from app.core.report.position_pages import position_pages
from app.core.report.style import ALERT, BOLD, MUTED, REGULAR, RULE, fitted
from app.core.report.summary_pages import UNTITLED, PageOf, summary_pages
from app.core.survey.model import Position, Survey
from app.core.survey.overview import overview
from app.core.survey.results import Results, current_versions
from app.core.units import Units

LEFT = (A4[0] - WIDTH) / 2
RIGHT, TOP, BOTTOM = LEFT + WIDTH, A4[1] - 54, 52
PAGE_COUNT = "page-count"


def write_pdf(survey: Survey, results: Results, path: Path, units: Units = "si", progress: Progress = SILENT) -> None:
    """From the results as they are: nothing is analysed again."""
    require_current(survey, results)
    seen = overview(survey, results)
    story = summary_pages(survey, seen, units)
    for number, row in enumerate(seen.positions):
        progress.report(number / len(seen.positions) / 2, f"Drawing {row.position.name}")
        heading = text(row.position.name, CHAPTER)
        pages = position_pages(survey, row, results[row.position.id], units)
        story += [PageBreak(), _Start(row.position), heading, *pages]
    content = io.BytesIO()
    _Document(content, survey, progress).build(story, canvasmaker=_Canvas)
    write_output(survey, path, content.getvalue())


class _Start(Flowable):
    """Marks where a position's pages begin."""

    def __init__(self, position: Position) -> None:
        super().__init__()
        self.position = position

    def draw(self) -> None:
        self.canv.bookmarkPage(self.position.id)
        self.canv.addOutlineEntry(self.position.name or self.position.id, self.position.id)
        PageOf.fill_in(self.canv, self.position.id)


class _Canvas(Canvas):
    def save(self) -> None:
        """Only now is the number of pages known."""
        count = self.getPageNumber() - 1
        self.beginForm(PAGE_COUNT, 0, -5, 40, 15)
        self.setFont(REGULAR, 7)
        self.setFillColor(MUTED)
        self.drawString(0, 0, str(count))
        self.endForm()
        super().save()


class _Document(BaseDocTemplate):
    def __init__(self, file: io.BytesIO, survey: Survey, progress: Progress) -> None:
        self._maker = f"fluxhop {current_versions().software['fluxhop']}"
        self._survey, self._progress = survey, progress
        self._position: Position | None = None
        page = PageTemplate(frames=[Frame(LEFT, BOTTOM, WIDTH, TOP - BOTTOM, 0, 0, 0, 0)], onPageEnd=self._margins)
        super().__init__(
            file,
            pagesize=A4,
            pageTemplates=[page],
            title=survey.title.strip() or UNTITLED,
            author=survey.surveyor,
            subject=UNTITLED,
            creator=self._maker,
            lang="en-GB",
            initialFontName=REGULAR,
        )

    def afterFlowable(self, flowable: Flowable) -> None:
        if isinstance(flowable, _Start):
            self._position, positions = flowable.position, self._survey.positions
            share = positions.index(self._position) / len(positions)
            self._progress.report((1 + share) / 2, f"Setting the pages of {self._position.name}")

    def _margins(self, canvas: Canvas, _: BaseDocTemplate) -> None:
        today = date.today()
        canvas.setFont(REGULAR, 7)
        canvas.setFillColor(MUTED)
        canvas.setStrokeColor(RULE)
        canvas.setLineWidth(0.4)
        if self.page > 1:
            canvas.drawString(LEFT, TOP + 18, fitted(self.title, REGULAR, 7, 0.48 * WIDTH))
            name = self._position.name if self._position else ""
            canvas.drawRightString(RIGHT, TOP + 18, fitted(name, REGULAR, 7, 0.48 * WIDTH))
            canvas.line(LEFT, TOP + 13, RIGHT, TOP + 13)
        canvas.line(LEFT, BOTTOM - 8, RIGHT, BOTTOM - 8)
        canvas.translate(0, BOTTOM - 19)
        canvas.drawString(LEFT, 0, f"Written on {today.day} {today:%b %Y} with {self._maker}")
        canvas.drawRightString(RIGHT - 13, 0, f"Page {self.page} of ")
        if self._survey.simulated:
            canvas.setFont(BOLD, 8)
            canvas.setFillColor(ALERT)
            canvas.drawCentredString(A4[0] / 2, 0, "SIMULATED DATA")
        canvas.translate(RIGHT - 13, 0)
        canvas.doForm(PAGE_COUNT)
