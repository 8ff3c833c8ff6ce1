"""Small surveys to report on, and a reader for the PDFs."""

from dataclasses import replace

import pandas as pd
import pypdfium2

from app.core.loggers.sources import Source
from app.core.survey import editing
from app.core.survey.model import Survey
from tests.walls import brick_wall

AWKWARD = "<b>Łódź</b> & =1+1"


def log(days, flux_hours=None, sign=1):
    record = brick_wall(days)
    table = pd.DataFrame({"t_in": record.t_in, "t_out": record.t_out, "q": sign * record.q})
    table.index = record.times.rename("time")
    if flux_hours:
        table.iloc[6 * flux_hours :, 2] = None
    return table.to_csv().encode()


def brick_survey():
    """One wall: measured in full, left after 48 h, only begun, with the plate reversed, and not yet started."""
    survey = editing.add_element(Survey(title="Mill House", surveyor="Siân Ŵyn"), "North wall")
    logs = {"Whole": log(7), "Hopped": log(4, 48), "Begun": log(1.25), "Reversed": log(3, sign=-1), "Empty": None}
    for name, content in logs.items():
        sources = [Source(f"{name}.csv", content)] if content else []
        survey = editing.add_position(survey, editing.NewPosition(name, survey.elements[0].id, sources))
    return survey


def with_position(survey, number, **changes):
    return editing.update(survey, replace(survey.positions[number], **changes))


def pages_of(path):
    with pypdfium2.PdfDocument(path) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]
