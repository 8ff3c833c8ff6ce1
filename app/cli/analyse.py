import argparse
from pathlib import Path

from app.cli import edits, element, reading
from app.cli.terminal import check_output, print_json, terminal_progress
from app.core.analysis import analyse
from app.core.calibration import night_only
from app.core.files import write_whole
from app.core.loggers.merging import build_record
from app.core.report import wording
from app.core.report.result_json import as_json, trace_csv
from app.core.sensors.catalogue import DEFAULT_MODEL, DEFAULT_SEED, MODELS
from app.core.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_arguments(parser)
    parser.add_argument("--temperatures", choices=("air", "surface"), default="air", help="what the probes measured")
    group = parser.add_argument_group("calibration")
    group.add_argument("--hours", type=float, metavar="H", help="24 to 336 (default: the earliest window that will do)")
    group.add_argument("--model", choices=MODELS, default=DEFAULT_MODEL, help="default: %(default)s")
    group.add_argument("--seed", type=int, choices=(42, 43, 44), default=DEFAULT_SEED, help="for the published TCN")
    element.add_arguments(parser)
    edits.add_arguments(parser)
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print the result as JSON")
    group.add_argument("--trace", type=Path, metavar="OUT.csv", help="write the measured and the virtual flux")
    group.add_argument("--save", type=Path, metavar="OUT.fluxhop", help="keep the files and the result as a survey")
    group.add_argument("--overwrite", action="store_true", help="let --save replace a survey that holds other work")
    group.add_argument("--report", type=Path, metavar="OUT.pdf", help="write the PDF report")


def run(args: argparse.Namespace) -> None:
    sources = reading.sources_from(args)
    record = build_record(sources, args.temperatures)
    for path, ending in ((args.trace, ""), (args.save, ".fluxhop"), (args.report, ".pdf")):
        check_output(path, args.files, ending)
    measured = element.element_from(args)
    settings = Settings(
        hours=args.hours,
        model=args.model,
        seed=args.seed,
        element=measured,
        edits=edits.edits_from(args, record, night_only(record, measured)),
        best_window=args.best_window,
    )
    if args.save or args.report:
        from app.cli.keeping import analyse_and_keep

        analysis = analyse_and_keep(sources, settings, args)
    else:
        analysis = analyse(record, settings, terminal_progress())
    if args.trace:
        write_whole(args.trace, trace_csv(analysis).encode())
    if args.json:
        print_json(as_json(analysis))
    else:
        print(wording.summary(analysis, args.units))
