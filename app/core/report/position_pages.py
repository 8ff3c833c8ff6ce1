"""One position's pages, with the contents that ISO 9869-1 asks of a report."""

from reportlab.platypus import Flowable

from app.core.record import STEP_S
from app.core.report import analysis_pages, charts, wording
from app.core.report.blocks import CAPTION, LABEL, PROSE, SMALL, card, facts, section, table, text, unbroken
from app.core.report.photos import photo_grid
from app.core.report.style import MUTED
from app.core.standards.element import Element
from app.core.survey.encoding import digest, sha256
from app.core.survey.model import Instrument, Placement, Position, Survey
from app.core.survey.overview import PositionRow
from app.core.survey.records import position_sources
from app.core.survey.results import PositionResult, Results, Versions
from app.core.units import Quantity, Units, format_number, format_value, unit_of


def position_pages(survey: Survey, row: PositionRow, result: PositionResult, units: Units) -> list[Flowable]:
    position, analysis = row.position, result.analysis
    described = [
        *unbroken("The element", _element(row, units)),
        *unbroken("The measurement", _measurement(survey, row, result)),
        *section("Surveyor's notes", [text(position.notes, PROSE)] if position.notes.strip() else [], room=60),
    ]
    photos = section("Photos", photo_grid(position.photos), room=250)
    subtitle = text(row.element.name, LABEL)
    if analysis is None:
        return [subtitle, card([[text(f"No result. {result.problem}")]], MUTED), *described, *photos]
    return [
        subtitle,
        analysis_pages.result_card(analysis, row.plate is not None, units),
        charts.position_chart(analysis, units),
        text(charts.ABOUT, CAPTION),
        *analysis_pages.uncertainty_section(analysis, units),
        *described,
        *analysis_pages.iso_section(analysis, units),
        *analysis_pages.model_section(analysis, units),
        *analysis_pages.left_out_section(analysis),
        *analysis_pages.notes_section(analysis),
        *photos,
    ]


def provenance_pages(survey: Survey, results: Results) -> list[Flowable]:
    """The report's appendix: all that is needed to check that its figures come from given files."""
    files = sorted({file for position in survey.positions for file in _files(survey, position)})
    rows = [(name, f"{size:,}", text(sha, SMALL)) for name, size, sha in files]
    made_with: dict[str, list[Position]] = {}
    for position in survey.positions:
        made_with.setdefault(digest(results[position.id].versions), []).append(position)
    blocks = [*section("Logger files", table(("Name", "Bytes", "SHA-256"), rows, (139, 58, 296), numbers=(1,)))]
    for positions in made_with.values():
        names = "All" if len(made_with) == 1 else "; ".join(position.name for position in positions)
        blocks += section("Versions", [*facts([("Positions", names)]), *_versions(results[positions[0].id].versions)])
    return blocks


def _element(row: PositionRow, units: Units) -> list[Flowable]:
    element, physics = row.element, row.element.physics
    mass = "Light" if physics.is_light else "Heavy" if physics.mass or physics.layers else "Taken as heavy"
    design = f"{format_value(physics.design_u, 'u', units)}, {'as given' if physics.typed_design_u else 'by ISO 6946'}"
    about = [
        ("Type", element.type),
        ("Orientation", element.orientation),
        ("Treated as", f"{mass}, with {physics.flow} heat flow{', indoors on both faces' * physics.partition}"),
        ("Design U", design if physics.design_u else ""),
        ("Build-up", "" if physics.layers else "Not recorded"),
    ]
    return [*facts(about), *_layers(physics, units)]


def _layers(physics: Element, units: Units) -> list[Flowable]:
    if not physics.layers:
        return []
    columns: dict[Quantity, str] = {
        "thickness": "Thickness",
        "conductivity": "Conductivity",
        "heat_capacity": "Heat capacity",
        "r": "Resistance",
    }
    values = [
        (layer.name or f"Layer {number}", (layer.thickness, layer.conductivity, layer.heat_capacity, layer.resistance))
        for number, layer in enumerate(physics.layers, start=1)
    ]
    thickness, resistance = (sum(numbers[column] for _, numbers in values) for column in (0, 3))
    rows = [
        [name, *(format_number(number, quantity, units) for number, quantity in zip(numbers, columns, strict=True))]
        for name, numbers in (*values, ("Total", (thickness, None, None, resistance)))
    ]
    headings = [f"{title}\n{unit_of(quantity, units).symbol}" for quantity, title in columns.items()]
    return table(("Layers, from the room outward", *headings), rows, (3.6, 1.4, 1.8, 1.6, 1.6), numbers=(1, 2, 3, 4))


def _measurement(survey: Survey, row: PositionRow, result: PositionResult) -> list[Flowable]:
    position, analysis = row.position, result.analysis
    about = [
        ("Measured by", survey.surveyor),
        ("Temperatures", f"{position.temperatures.capitalize()}, indoors and outdoors"),
        ("Fixing", position.fixing),
    ]
    if analysis:
        whole = wording.period(analysis.record.span(0, len(analysis.record)))
        hours = f"{row.measured_hours:.1f} h measured; {row.virtual_hours:.1f} h virtual"
        about += [("Readings", f"{whole}, as {STEP_S // 60} min means"), ("Heat flux", hours)]
    files = "\n".join(f"{name} (SHA-256 {sha[:12]}…)" for name, _, sha in _files(survey, position))
    made = f"{wording.moment(result.made_at)}, with fluxhop {result.versions.software['fluxhop']}"
    about += [("Logger files", files), ("Analysed", made)]
    rows = [
        _instrument(survey.instrument(each.plate), _on_the_wall(each)) for each in survey.placements_of(position.id)
    ]
    rows += [_instrument(survey.instrument(id), "Throughout") for id in position.instruments]
    headings = ("Instrument", "Make", "Serial number", "Calibration", "At this position")
    return [*facts(about), *table(headings, rows, (1.9, 2, 1.7, 2, 2.4))]


def _instrument(instrument: Instrument, when: str) -> list[str]:
    calibrated = instrument.calibrated_on
    calibration = [
        *([f"{calibrated.day} {calibrated:%b %Y}"] if calibrated else []),
        *([f"{instrument.sensitivity:g} µV/(W/m²)"] if instrument.sensitivity else []),
    ]
    recorded = (instrument.make, instrument.serial, "\n".join(calibration))
    return [instrument.name, *(entry or "Not recorded" for entry in recorded), when]


def _on_the_wall(placement: Placement) -> str:
    ends = (("From", placement.start), ("Until", placement.end))
    return "\n".join(f"{word} {wording.moment(time)}" for word, time in ends if time) or "Throughout"


def _files(survey: Survey, position: Position) -> list[tuple[str, int, str]]:
    """The name, size and hash of each logger file behind the position."""
    plates: list[str | None] = [placement.plate for placement in survey.placements_of(position.id)]
    sources = (source for plate in plates or [None] for source in position_sources(survey, position.id, plate))
    return sorted({(source.name, len(source.content), sha256(source.content)) for source in sources})


def _versions(versions: Versions) -> list[Flowable]:
    software = ", ".join(f"{name} {version}" for name, version in versions.software.items())
    weights = [(name, text(sha, SMALL)) for name, sha in versions.weights.items()]
    return [*facts([("Software", software)]), *table(("Pretrained weights", "SHA-256"), weights, (207, 286))]
