"""The report and the other exports. Their libraries are imported on the worker, when first needed."""

import pkgutil
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from app.core.errors import InputError
from app.core.progress import Progress
from app.core.report.output import file_stem
from app.core.survey import library
from app.core.survey.results import analyse_survey
from app.ui.commands.base import Commands

PICTURES = {".png": "PNG image", ".svg": "SVG drawing"}


class ExportCommands(Commands):
    _written = Path()

    def export_report(self) -> None:
        if path := self._choose("Write the report", {".pdf": "PDF report"}):
            self._write(path, "pdf:write_pdf", units=self.units)

    def export_workbook(self) -> None:
        if path := self._choose("Export a spreadsheet", {".xlsx": "Excel workbook"}):
            self._write(path, "exports:write_xlsx", units=self.units)

    def export_table(self) -> None:
        if path := self._choose("Export the table of positions", {".csv": "CSV table"}):
            self._write(path, "exports:write_csv")

    def export_json(self) -> None:
        if path := self._choose("Export all results", {".json": "JSON"}):
            self._write(path, "exports:write_json")

    def export_trace(self) -> None:
        if path := self._choose("Export the measured and virtual flux", {".csv": "CSV table"}, self.position):
            self._write(path, "exports:write_trace", position=self.position)

    def export_plots(self) -> None:
        if not (path := self._choose("Export the plots", PICTURES, self.position)):
            return
        if self.session.survey.simulated:  # the report's plots carry a label that says so
            self._write(path, "exports:write_plot", position=self.position, units=self.units)
            return
        try:
            self.desk.workspace.page.plots.export_image(path)
        except InputError as error:
            self.window.show_error(error)
        else:
            self._announce(path)

    def open_export(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._written))

    def _choose(self, title: str, kinds: dict[str, str], position: str | None = None) -> Path | None:
        survey, whole = self.session.survey, self.session.autosave.path or library.default_path(self.desk.title)
        name = file_stem(survey, position) + "-simulated" * survey.simulated if position else whole.stem
        return self.choose_output(title, name, kinds)

    def _write(self, path: Path, writer: str, **options: object) -> None:
        survey, results, store = self.session.survey, self.session.results, self.session.store

        def job(progress: Progress) -> Path:
            current = analyse_survey(survey, results, store)  # an edit may be only moments old
            pkgutil.resolve_name(f"app.core.report.{writer}")(survey, current, path=path, **options)
            return path

        self.notice.say(f"Writing {path.name}…")
        self.run(job, self._announce).failed.connect(self.notice.hide)

    def _announce(self, path: Path) -> None:
        self._written = path
        self.notice.say(f"Wrote {path}.", "Open", "open_export")
