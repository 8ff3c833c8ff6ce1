"""Commands that change nothing: getting about, and help."""

from app.core.paths import USER
from app.core.report import explanations
from app.core.survey.results import current_versions
from app.ui.commands.base import Commands
from app.ui.widgets import tell


class LookCommands(Commands):
    def show_overview(self) -> None:
        self.session.select(None)

    def previous_position(self) -> None:
        self._step(-1)

    def next_position(self) -> None:
        self._step(1)

    def end_replay(self) -> None:
        self.session.show_time(None)

    def explain(self) -> None:
        tell(self.window, explanations.HOW_IT_WORKS)

    def about(self) -> None:
        tell(
            self.window,
            f"fluxhop {current_versions().software['fluxhop']}\n"
            "In-situ U-values (ISO 9869-1) with fewer heat-flux plates than walls.\n\n"
            f"New surveys are saved under {USER.user_data_path}\nThe log is in {USER.user_log_path}",
        )

    def _step(self, by: int) -> None:
        order = [None, *(position.id for position in self.session.survey.positions)]
        self.session.select(order[(order.index(self.session.selected) + by) % len(order)])
