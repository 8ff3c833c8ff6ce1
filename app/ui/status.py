"""The status bar: what is being worked on, which files are followed, and whether all is saved."""

from collections.abc import Sequence

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from app.core.loggers.following import Follower
from app.core.report import wording
from app.ui.session import Session
from app.ui.widgets import Text, set_tone, tip


class Status(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.following, self.activity, self.saving = (Text(role="small", wrap=False) for _ in range(3))
        self.following.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 0, 6, 0)
        row.setSpacing(24)
        for label in (self.following, self.activity, self.saving):
            row.addWidget(label, stretch=label is self.following)
        for signal in (session.changed, session.autosave.changed, session.following.polled):
            signal.connect(self.refresh)

    @Slot()
    def refresh(self) -> None:
        session, autosave = self._session, self._session.autosave
        followers = session.following.followers_in(session.survey)
        self.following.setText(_following(followers))
        self.following.setToolTip(tip(*(str(follower.path) for follower in followers)))
        set_tone(self.following, "wait" if any(each.waiting or each.problem for each in followers) else "")
        self.activity.setText("Analysing…" if session.busy else "Calibrating…" if session.training.position else "")
        if autosave.path is None:
            self.saving.setText("The demo is not saved" if session.is_open else "")
        elif autosave.problem:
            self.saving.setText("Not saved")
        else:
            self.saving.setText("Saving…" if autosave.unsaved else "All changes saved")
        self.saving.setToolTip(tip(autosave.problem or str(autosave.path or "")))
        set_tone(self.saving, "fix" if autosave.problem else "")


def _following(followers: Sequence[Follower]) -> str:
    for follower in followers:
        if follower.problem or follower.waiting:
            return follower.problem or f"Waiting for {follower.path.name} to come back. Its readings so far are kept."
    if not followers:
        return ""
    said = f"Following {followers[0].path.name if len(followers) == 1 else f'{len(followers)} files'}"
    latest = max(followers, key=lambda follower: follower.last_arrival.timestamp() if follower.last_arrival else 0)
    if latest.last_reading and latest.last_arrival:
        said += f" · last reading {wording.moment(latest.last_reading)}"
        said += f" · the file last changed on {wording.moment(latest.last_arrival)}"
    return said
