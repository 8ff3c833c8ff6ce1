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
from app.core.report.position_pages import position_pages, provenance_pages
from app.core.report.style import ALERT, BOLD, MUTED, REGULAR, RULE, fitted
from app.core.report.summary_pages import UNTITLED, PageOf, summary_pages
from app.core.survey.model import Survey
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
    for row in seen.positions:
        position = row.position
        story += [*_chapter(position.id, position.name), *position_pages(survey, row, results[position.id], units)]
    story += [*_chapter("appendix", "Files and versions"), *provenance_pages(survey, results)]
    content = io.BytesIO()
    _Document(content, survey, progress).build(story, canvasmaker=_Canvas)
    write_output(survey, path, content.getvalue())


def _chapter(key: str, title: str) -> list[Flowable]:
    return [PageBreak(), _Start(key, title), text(title, CHAPTER)]


class _Start(Flowable):
    """Marks where a chapter begins, for the bookmarks, the page headings and the first page's page numbers."""

    def __init__(self, key: str, title: str) -> None:
        super().__init__()
        self.key, self.title = key, title

    def draw(self) -> None:
        self.canv.bookmarkPage(self.key)
        self.canv.addOutlineEntry(self.title or self.key, self.key)
        PageOf.fill_in(self.canv, self.key)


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
        self._chapters: list[str] = []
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
            self._progress.report(len(self._chapters) / len(self._survey.positions), f"Writing {flowable.title}")
            self._chapters.append(flowable.title)

    def _margins(self, canvas: Canvas, _: BaseDocTemplate) -> None:
        today = date.today()
        canvas.setFont(REGULAR, 7)
        canvas.setFillColor(MUTED)
        canvas.setStrokeColor(RULE)
        canvas.setLineWidth(0.4)
        if self.page > 1:
            canvas.drawString(LEFT, TOP + 18, fitted(self.title, REGULAR, 7, 0.48 * WIDTH))
            name = self._chapters[-1] if self._chapters else ""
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
