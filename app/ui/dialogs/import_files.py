"""The import dialog. It only collects values: the files, and the answers on how to read them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from app.core.errors import InputError
from app.core.loggers.preview import FilePreview, Preview, preview_of
from app.core.loggers.remembered import recalled, remember
from app.core.loggers.sources import Question, Source, load_source
from app.core.progress import Progress
from app.core.record import Record, Temperatures
from app.ui.dialogs.import_channels import FilePage
from app.ui.dialogs.import_question import Banner
from app.ui.worker import Worker

FILE_FILTER = "Logger files (*.csv *.txt *.dat *.tsv *.xlsx *.xls);;All files (*)"


class ImportDialog(QDialog):
    """Once accepted, `sources` holds every file of the record: the existing ones first, then the new.

    An answer can change an existing source, and the user can leave any file out or add more. `paths` gives the path of
    each new source by its name.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        parent: QWidget | None = None,
        existing: Sequence[Source] = (),
        temperatures: Temperatures = "air",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import logger files")
        self.resize(980, 660)
        self.sources = list(existing)
        self.paths: dict[str, Path] = {}
        self._unread = list(paths)
        self._refusals: list[str] = []  # of files that could not be opened
        self._preview: Preview | None = None
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._show)
        self._worker.failed.connect(self._show_failure)

        self.banner, self.page, self.tabs = Banner(), FilePage(), QTabBar(expanding=False, tabsClosable=True)
        self.banner.answered.connect(self._answer)
        self.page.changed.connect(self._change)
        self.tabs.currentChanged.connect(self._show_page)
        self.tabs.tabCloseRequested.connect(self._leave_out)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setMaximumHeight(72)
        self.notes.setAccessibleName("Notes")
        self.notes.setPlaceholderText("What was assumed or left out is listed here.")
        layout = QVBoxLayout(self)
        for widget in (self.banner, self.tabs, self.page, self.notes):
            layout.addWidget(widget, stretch=widget is self.page)
        layout.addLayout(self._last_row(temperatures))
        self.banner.say("Reading…", "")
        self._refresh()

    def _last_row(self, temperatures: Temperatures) -> QHBoxLayout:
        air, self.surface = QRadioButton("the &air"), QRadioButton("the wall's &surfaces")
        (air if temperatures == "air" else self.surface).setChecked(True)
        self.surface.toggled.connect(self._refresh)
        add = QPushButton("Add &files…", autoDefault=False)
        add.clicked.connect(self._add_files)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.import_button = buttons.addButton("&Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.import_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        row = QHBoxLayout()
        for widget in (QLabel("The temperatures are of"), air, self.surface):
            row.addWidget(widget)
        row.addStretch()
        row.addWidget(add)
        row.addWidget(buttons)
        return row

    @property
    def temperatures(self) -> Temperatures:
        return "surface" if self.surface.isChecked() else "air"

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def accept(self) -> None:
        if self._preview is None or not self.import_button.isEnabled():
            return
        self.sources = [file.settled for file in self._preview.files]
        for file in self._preview.files:
            assert file.table
            remember(file.settled, file.table)
        super().accept()

    def done(self, result: int) -> None:
        self.hide()
        self._worker.stop()
        super().done(result)

    @Slot()
    def _refresh(self) -> None:
        sources, unread, temperatures = list(self.sources), list(self._unread), self.temperatures
        # A mapping is recalled by the file's columns, which are not known until it can be read.
        unknown = {file.source.name for file in self._preview.files if not file.table} if self._preview else set()
        self.import_button.setEnabled(False)

        def job(progress: Progress) -> tuple[Preview, dict[str, Path], list[str]]:
            added, paths, refusals = _open(unread, sources)
            kept = [recalled(source) if source.name in unknown else source for source in sources]
            return preview_of([*kept, *added], temperatures, progress), paths, refusals

        self._worker.start(job)

    @Slot(object)
    def _show(self, result: tuple[Preview, dict[str, Path], list[str]]) -> None:
        preview, paths, refusals = result
        self._preview, self._unread = preview, []
        self.paths |= paths
        self._refusals += refusals
        self.sources = [file.source for file in preview.files]
        outcome = preview.outcome
        asked = outcome.source if isinstance(outcome, Question) else None
        if asked in self.sources:
            self._show_tabs(self.sources.index(asked))
        else:
            self._show_tabs(len(self.sources) - len(paths) if paths else self.tabs.currentIndex())
        if paths and (focused := self.focusWidget()):
            focused.clearFocus()  # so that a first question takes it
        if isinstance(outcome, Question):
            self.banner.say(f"A question about {outcome.source.name}", preview.summary, outcome)
        elif isinstance(outcome, Record):
            self.banner.say("Ready to import", " ".join([preview.summary, *self._refusals]))
        else:
            self.banner.say("This cannot be imported yet", " ".join([*self._refusals, preview.summary]))
        self.notes.setPlainText("\n".join(outcome.notes if isinstance(outcome, Record) else ()))
        self.import_button.setEnabled(isinstance(outcome, Record))
        self.import_button.setDefault(True)

    @Slot(object)
    def _show_failure(self, error: Exception) -> None:
        self.banner.say("The files could not be read", f"{error} The details are in the log.")

    def _show_tabs(self, current: int) -> None:
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for source in self.sources:
            self.tabs.addTab(source.name.replace("&", "&&"))
        self.tabs.setCurrentIndex(max(min(current, len(self.sources) - 1), 0))
        self.tabs.blockSignals(False)
        self._show_page()

    @Slot()
    def _show_page(self) -> None:
        self.page.setEnabled(bool(self.sources))
        if self._preview:
            files = self._preview.files
            self.page.show_file(files[self.tabs.currentIndex()] if files else FilePreview(Source("", b"")))

    @Slot(object, object)
    def _answer(self, question: Question, value: object) -> None:
        self._change(question.source.choosing(**{question.choice: value}))

    @Slot(object)
    def _change(self, changed: Source) -> None:
        # Not by position: a file may have been left out since this one was shown.
        self.sources = [changed if changed.is_same_file(source) else source for source in self.sources]
        self._refresh()

    @Slot(int)
    def _leave_out(self, at: int) -> None:
        if self._preview:
            unwanted = self._preview.files[at].source
            self.sources = [source for source in self.sources if not unwanted.is_same_file(source)]
            self.paths.pop(unwanted.name, None)
            self._refresh()

    @Slot()
    def _add_files(self) -> None:
        folder = next((str(path.parent) for path in self.paths.values()), "")
        chosen, _ = QFileDialog.getOpenFileNames(self, "Add logger files", folder, FILE_FILTER)
        self._unread += map(Path, chosen)
        self._refresh()


def _open(paths: Sequence[Path], existing: Sequence[Source]) -> tuple[list[Source], dict[str, Path], list[str]]:
    """The new sources under names that none shares, their paths, and why any file could not be opened."""
    added: list[Source] = []
    named, refusals = {}, []
    for path in dict.fromkeys(paths):
        try:
            content = load_source(path).content
        except InputError as error:
            refusals.append(str(error))
            continue
        taken = {source.name for source in (*existing, *added)}
        names = (path.name, *(f"{path.stem} ({number}){path.suffix}" for number in range(2, len(taken) + 3)))
        name = next(name for name in names if name not in taken)
        added.append(recalled(Source(name, content), existing))
        named[name] = path
    return added, named, refusals
