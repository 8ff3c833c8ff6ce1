"""The options that describe the element, for every command that analyses a record."""

import argparse
import re
from pathlib import Path
from typing import get_args

from app.core.errors import InputError
from app.core.standards.element import Element, Mass, SensorErrors
from app.core.standards.layers import Flow
from app.core.standards.layers_file import read_layers
from app.core.standards.nights import NightHours, Site
from app.core.units import Units, to_si


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the element").add_argument
    add(
        "--element",
        choices=get_args(Mass),
        help="light elements, such as glazing, are judged by night "
        "(default: as the layers say; else light with --night or --position; else heavy)",
    )
    add("--night", metavar="HH:MM-HH:MM", help="the night on the logger's clock, for a light element")
    add(
        "--position",
        nargs=3,
        type=float,
        metavar=("LAT", "LON", "UTC_OFFSET"),
        help="degrees north, degrees east and the hours that the logger's clock is ahead of UTC: nights by the sun",
    )
    add("--layers", type=Path, metavar="FILE", help="a CSV of the layers, from the room outward")
    add("--flow", choices=get_args(Flow), default="horizontal", help="direction of heat flow (default: %(default)s)")
    add("--partition", action="store_true", help="both faces are indoors")
    add("--design-u", type=float, metavar="U", help="the design value, in the units of --units")
    add(
        "--flux-error",
        type=float,
        default=SensorErrors.flux_percent,
        metavar="PERCENT",
        help="the plate's stated error (default: %(default)s)",
    )
    add(
        "--temperature-error",
        type=float,
        default=SensorErrors.temperature_k,
        metavar="K",
        help="each probe's stated error (default: %(default)s)",
    )
    add("--best-window", action="store_true", help="also search for the window that converges best")
    add("--units", choices=get_args(Units), default="si", help="for display; JSON and CSV are always SI")


def element_from(args: argparse.Namespace) -> Element:
    return Element(
        # Night hours serve no heavy element, and ignoring them would give a U-value from daytime flux.
        mass=args.element or ("light" if (args.night or args.position) and not args.layers else None),
        flow=args.flow,
        partition=args.partition,
        layers=read_layers(args.layers, args.flow) if args.layers else (),
        night=None if args.night is None else _night_hours(args.night),
        site=Site(*args.position) if args.position else None,
        typed_design_u=None if args.design_u is None else to_si(args.design_u, "u", args.units),
        errors=SensorErrors(args.flux_error, args.temperature_error),
    )


def _night_hours(text: str) -> NightHours:
    times = re.split(r"\s*[-–]\s*", text.strip())
    if len(times) != 2:
        raise InputError(f"--night is {text!r}. Write it as HH:MM-HH:MM, such as 21:00-05:00.")
    return NightHours(*times)
