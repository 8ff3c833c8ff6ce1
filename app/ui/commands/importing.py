"""Logger files on their way into a survey. The user is asked only what the files leave open."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from app.core.errors import InputError
from app.core.loggers.merging import build_record
from app.core.loggers.remembered import recalled
from app.core.loggers.sources import ROLES, Question, Source, load_source
from app.core.loggers.table import read_table
from app.core.progress import Progress
from app.core.survey import editing
from app.core.survey.downloads import matching_loggers
from app.core.survey.file import SUFFIX, Contents
from app.core.survey.model import Survey
from app.core.survey.records import position_sources
from app.ui.commands.base import Commands
from app.ui.dialogs.destination import DestinationDialog
from app.ui.dialogs.import_files import FILE_FILTER, ImportDialog
from app.ui.dialogs.probes import likely_plates
from app.ui.session import SlowEdit

Files = Mapping[Path, Source]


class ImportCommands(Commands):
    def import_files(self) -> None:
        self.take(self.choose_files("Import logger files", FILE_FILTER))

    def edit_sources(self) -> None:
        self._import_for(self.position, ())

    def take(self, paths: Sequence[Path]) -> None:
        """A survey is opened. Logger files join the open survey, or else start one: never the demo."""
        if any(path.suffix.lower() == SUFFIX for path in paths):
            if len(paths) > 1:
                self.window.show_error(InputError("Open a survey by itself, then import the logger files into it."))
            else:
                self.desk.surveys.open_path(paths[0])
        elif paths and self.session.is_open and not self.session.survey.simulated:
            self._take_downloads(paths)
        elif paths:
            self.run(lambda progress: _read_unaided(paths), lambda read: self._start_survey(*read))

    def _start_survey(self, files: Files, survey: Survey | None) -> None:
        def start(survey: Survey, files: Files) -> None:
            self.desk.surveys.start(survey, Path(survey.loggers[0].name).stem)
            self._follow(files)
            self._offer_another_plate()

        if survey:
            start(survey, files)
            read = ", ".join(f"“{channel.column}” as {ROLES[channel.role]}" for channel in survey.channels)
            self.notice.say(f"Read {read}. The temperatures are taken to be of the air.", "Change…", "edit_sources")
            return
        dialog = ImportDialog(list(files), self.window)

        def build() -> None:
            sources, temperatures, files = dialog.sources, dialog.temperatures, _files_of(dialog)
            self.run(lambda progress: editing.survey_from_sources(sources, temperatures), lambda new: start(new, files))

        self.ask(dialog, build)

    def _take_downloads(self, paths: Sequence[Path]) -> None:
        """Those of the survey's own loggers go straight in, to every position that they serve."""
        before, known = self.session.survey, dict[Path, Source]()

        def change(survey: Survey, progress: Progress) -> Contents:
            for path, source in _load(paths).items():
                if len(matching_loggers(survey, source)) == 1:
                    survey, known[path] = editing.take_download(survey, source), source
            return Contents(survey, {})

        def carry_on() -> None:
            self._follow(known)
            if names := ", ".join(path.name for path in known):
                if self.session.survey != before:
                    self.notice.say(f"Took in the new readings of {names}.")
                else:  # the same file again is how one tries to add its second plate
                    self._offer_another_plate(f"There are no new readings in {names}.")
            if others := [path for path in paths if path not in known]:
                self._ask_where(others)

        self.session.edit_slowly(SlowEdit("the import", change, carry_on))

    def _offer_another_plate(self, news: str = "") -> None:
        if spare := likely_plates(self.session.survey):
            offer = f"If “{spare[0].column}” is a plate on another spot, give it a position too."
            self.notice.say(f"{news} {offer}".strip(), "Add its position…", "add_plate")
        else:
            self.notice.say(news)

    def _ask_where(self, paths: Sequence[Path]) -> None:
        session = self.session
        if not session.survey.positions or (session.selected and session.analysis is None):
            self._import_for(session.selected, paths)
        else:
            dialog = DestinationDialog(session.survey, paths, self.window)
            self.ask(dialog, lambda: self._import_for(dialog.position.currentData(), paths))

    def _import_for(self, position: str | None, paths: Sequence[Path]) -> None:
        """None makes a new position."""
        survey = self.session.survey
        if position:
            existing, kind = position_sources(survey, position), survey.position(position).temperatures
            dialog = ImportDialog(paths, self.window, existing, kind)
        else:
            dialog = ImportDialog(paths, self.window)

        def commit() -> None:
            sources, temperatures, files = dialog.sources, dialog.temperatures, _files_of(dialog)

            def change(survey: Survey, progress: Progress) -> Contents:
                if position:
                    return Contents(editing.set_sources(survey, position, sources, temperatures), {})
                new = editing.NewPosition(sources=sources, temperatures=temperatures)
                return Contents(editing.add_position(survey, new), {})

            if position:
                self.session.select(position)
            self.session.edit_slowly(SlowEdit("the import", change, lambda: self._follow(files)))

        self.ask(dialog, commit)

    def _follow(self, files: Files) -> None:
        self.session.following.follow(files)
        self.session.following.poll(self.session.survey)


def _files_of(dialog: ImportDialog) -> Files:
    return {dialog.paths[source.name]: source for source in dialog.sources if source.name in dialog.paths}


def _load(paths: Sequence[Path]) -> Files:
    """Refuses a file that holds no table of readings at all."""
    files = {path: load_source(path) for path in paths}
    for source in files.values():
        with suppress(Question):
            read_table(source)
    return files


def _read_unaided(paths: Sequence[Path]) -> tuple[Files, Survey | None]:
    """There is no survey where the files raise a question, or the user has had to map such a logger before."""
    files = _load(paths)
    sources = list(files.values())
    if len({source.name for source in sources}) == len(sources) and all(recalled(s) == s for s in sources):
        with suppress(InputError):
            build_record(sources)
            return files, editing.survey_from_sources(sources)
    return files, None
