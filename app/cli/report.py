import argparse
import sys
from pathlib import Path
from typing import get_args

from app.cli.terminal import check_output, print_json, terminal_progress
from app.core.report import exports
from app.core.survey.file import SurveyFile
from app.core.units import Units

ENDINGS = {"out": ".pdf", "csv": ".csv", "xlsx": ".xlsx"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("survey", type=Path, metavar="SURVEY", help="a .fluxhop file; nothing is analysed again")
    add = parser.add_argument_group("output", "With none of these, the PDF is written beside the survey.").add_argument
    add("--out", type=Path, metavar="OUT.pdf", help="write the report")
    add("--json", action="store_true", help="print every position's result as JSON")
    add("--csv", type=Path, metavar="OUT.csv", help="write the results, one row a position")
    add("--xlsx", type=Path, metavar="OUT.xlsx", help="write the results and every trace as a workbook")
    add("--traces", type=Path, metavar="FOLDER", help="write each position's measured and virtual flux as CSV")
    add("--plots", type=Path, metavar="FOLDER", help="write each position's plots")
    parser.add_argument("--plot-format", choices=("png", "svg"), default="png", help="default: %(default)s")
    parser.add_argument("--units", choices=get_args(Units), default="si", help="JSON and CSV are always SI")


def run(args: argparse.Namespace) -> None:
    contents = SurveyFile(args.survey).load()
    survey, results, progress = contents.survey, contents.results, terminal_progress()
    if not (args.json or args.csv or args.xlsx or args.traces or args.plots):
        args.out = args.out or args.survey.with_suffix(".pdf")
    for option, ending in ENDINGS.items():
        check_output(getattr(args, option), [args.survey], ending)

    if args.out:
        from app.core.report.pdf import write_pdf

        write_pdf(survey, results, args.out, args.units, progress)
    if args.csv:
        exports.write_csv(survey, results, args.csv)
    if args.xlsx:
        exports.write_xlsx(survey, results, args.xlsx, args.units, progress)
    if args.traces:
        exports.write_each(survey, results, args.traces, "csv")
    if args.plots:
        exports.write_each(survey, results, args.plots, args.plot_format, args.units)
    if args.json:
        print_json(exports.survey_json(survey, results))
    for path in filter(None, (args.out, args.csv, args.xlsx, args.traces, args.plots)):
        print(f"Wrote {path}", file=sys.stderr)
