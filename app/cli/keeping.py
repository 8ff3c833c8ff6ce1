"""`fluxhop analyse --save` and `--report`: the analysis as a survey of one position."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from app.cli.terminal import terminal_progress
from app.core.analysis import Analysis
from app.core.errors import InputError
from app.core.loggers.sources import Source
from app.core.sensors.catalogue import MODELS
from app.core.settings import Settings
from app.core.survey.editing import survey_from_sources
from app.core.survey.file import SurveyFile
from app.core.survey.model import Survey
from app.core.survey.results import analyse_position


def analyse_and_keep(sources: Sequence[Source], settings: Settings, args: argparse.Namespace) -> Analysis:
    survey = survey_from_sources(sources, args.temperatures, settings)
    # `fluxhop simulate` marks its records by their names alone.
    survey = replace(survey, simulated=any(source.name.startswith("simulated") for source in sources))
    file = args.save and _file_for(survey, args.save, args.overwrite)
    (position,) = survey.positions
    result = analyse_position(survey, position.id, progress=terminal_progress(), train=MODELS)
    if result.analysis is None:
        raise InputError(result.problem)
    if file and (saved := file.save(survey, {position.id: result}, args.overwrite)) != args.save.absolute():
        raise InputError(f"{args.save} was changed meanwhile and was left alone. This survey is in {saved.name}.")
    if args.report:
        from app.core.report.pdf import write_pdf

        write_pdf(survey, {position.id: result}, args.report, args.units)
    return result.analysis


def _file_for(survey: Survey, path: Path, overwrite: bool) -> SurveyFile:
    """Running a command again replaces what it saved. Anything else there is somebody's work."""
    file = SurveyFile(path)
    if path.exists() and not overwrite:
        try:
            same = file.load().survey == survey
        except InputError:
            same = False
        if not same:
            raise InputError(f"{path} exists and holds other work. Choose another name, or add --overwrite.")
    return file
