"""Writes the current format's sample, its figures and its shape: python -m tests.core.survey.make_sample

The samples of released formats are never made again. See docs/survey-format.md.
"""

import dataclasses
import json
import re
import typing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from app.core.quality.edits import Decision, Edits, Exclusion
from app.core.record import Span
from app.core.settings import Settings
from app.core.standards.element import Element
from app.core.standards.nights import NightHours, Site
from app.core.survey import editing
from app.core.survey.demo import DEMO_SPAN, demo_survey
from app.core.survey.file import FORMAT_VERSION, Contents, Summary, SurveyFile
from app.core.survey.model import Photo
from app.core.survey.results import analyse_survey

SAMPLES = Path(__file__).parent / "samples"
CURRENT = SAMPLES / f"format-{FORMAT_VERSION}.fluxhop"


def shape():
    """A line for each field of each dataclass that a file can hold."""
    lines, waiting, seen = [], [Contents, Summary], set()

    def spelt(kind):
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        if dataclasses.is_dataclass(kind):
            waiting.append(kind)
        if "ndarray" in repr(origin).lower() or not arguments:
            return re.sub("(?i)ndarray", "array", getattr(origin or kind, "__name__", repr(kind)))
        if origin in (tuple, dict):
            return f"{origin.__name__}[{', '.join(map(spelt, arguments))}]"
        return " | ".join(sorted(map(spelt, arguments)))

    while waiting:
        if (kind := waiting.pop()) not in seen:
            seen.add(kind)
            hints = typing.get_type_hints(kind)
            lines += [f"{kind.__name__}.{field.name}: {spelt(hints[field.name])}" for field in dataclasses.fields(kind)]
    return sorted(lines)


def figures(contents):
    analyses = {position.name: contents.results[position.id].analysis for position in contents.survey.positions}
    return {
        name: each
        and [each.verdict.name, each.headline and each.headline.u.value, round(float(np.nansum(each.record.q)), 6)]
        for name, each in analyses.items()
    }


def sample():
    """Simulated, and with as many kinds of thing in it as a small survey can hold."""
    survey = demo_survey(DEMO_SPAN.start + pd.Timedelta(hours=60))
    for id in ("element-4", "element-5"):
        survey = editing.remove(survey, id)
    hour = Span(DEMO_SPAN.start + pd.Timedelta(hours=5), DEMO_SPAN.start + pd.Timedelta(hours=6))
    edits = Edits((Exclusion(hour, "Window open"),), decisions=(Decision("spike", "q", hour, False),))
    light = Element("light", night=NightHours(), site=Site(52.0, -1.0))
    survey = editing.set_settings(survey, "position-4", Settings(48, overlays=("ratio",), element=light, edits=edits))
    first = survey.positions[0]
    survey = editing.update(survey, replace(first, settings=Settings(edits=Edits(reverse_flux=True))))
    survey = replace(survey, client="<b>Łódź</b> & =1+1", photos=(Photo("wall.png", b"\x89PNG", "Not a real photo"),))
    return Contents(survey, analyse_survey(survey))


if __name__ == "__main__":
    contents = sample()
    SurveyFile(CURRENT).save(contents.survey, contents.results, overwrite=True)
    CURRENT.with_suffix(".json").write_text(json.dumps(figures(contents), indent=1) + "\n", encoding="utf-8")
    CURRENT.with_suffix(".txt").write_text("\n".join([*shape(), ""]), encoding="utf-8")
