"""A position's plots as a picture file, from the drawing that the PDF holds."""

import io
from collections.abc import Callable, Sequence

import pypdfium2
from reportlab.graphics import renderPDF, renderSVG, shapes
from reportlab.lib.colors import white

from app.core.analysis import Analysis
from app.core.report.charts import position_chart
from app.core.report.style import BOLD, INK, REGULAR, fitted
from app.core.units import Units

MARGIN, LINE = 12, 14  # points
PNG_DPI = 240
SVG_FAMILY = "'DejaVu Sans', Verdana, sans-serif"


def position_picture(analysis: Analysis, lines: Sequence[str], units: Units) -> shapes.Drawing:
    """On white, under its lines of text, of which the first is the title."""
    chart = position_chart(analysis, units)
    width, height = chart.width + 2 * MARGIN, chart.height + LINE * len(lines) + 2 * MARGIN + 6
    picture = shapes.Drawing(width, height, initialFontName=REGULAR)
    picture.add(shapes.Rect(0, 0, width, height, fillColor=white, strokeColor=None))
    for number, line in enumerate(lines):
        font, size = (REGULAR, 7.5) if number else (BOLD, 10)
        baseline, shown = height - MARGIN - 10 - LINE * number, fitted(line, font, size, chart.width)
        picture.add(shapes.String(MARGIN, baseline, shown, fontName=font, fontSize=size, fillColor=INK))
    picture.add(shapes.Group(*chart.contents, transform=(1, 0, 0, 1, MARGIN, MARGIN)))
    return picture


def _png(picture: shapes.Drawing) -> bytes:
    content = io.BytesIO()
    with pypdfium2.PdfDocument(renderPDF.drawToString(picture)) as document:
        document[0].render(scale=PNG_DPI / 72).to_pil().save(content, "PNG", dpi=(PNG_DPI, PNG_DPI))
    return content.getvalue()


def _svg(picture: shapes.Drawing) -> bytes:
    fonts = {REGULAR: {"family": SVG_FAMILY}, BOLD: {"family": SVG_FAMILY, "weight": "bold"}}
    # reportlab gives curves a fill of "None", which some viewers do not know, so they take the root's.
    return renderSVG.drawToString(picture, fontHacks=fonts, svgAttrs={"fill": "none"}).encode()


FORMATS: dict[str, Callable[[shapes.Drawing], bytes]] = {".png": _png, ".svg": _svg}
