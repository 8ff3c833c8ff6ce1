"""A whole survey, by the controls."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from tests.reports import AWKWARD as NAME
from tests.reports import pages_of


def shown_u(user):
    return float(user.banner.u.text().removeprefix("U = "))


def test_from_a_new_survey_to_its_report(user, site, qtbot, tmp_path):
    user.click(user.window.welcome.buttons["new_survey"])
    user.dialog.fields["title"].setText("Mill Lane")
    user.click(user.dialog.ok)
    user.will_pick(site.download(site.MOVED_AT_H, "monday.csv"))
    user.click(user.workspace.buttons["import_files"])
    user.click(user.dialog.import_button)
    assert user.banner.title.text() == "The plate can move"
    assert "not an ISO 9869-1 measurement" in user.banner.standing.text()

    user.click(user.primary)
    move = user.dialog
    move.new.name.setText(NAME)
    indoors = move.new.probes.columns["t_in"]
    indoors.setCurrentIndex(indoors.findText("Indoor", Qt.MatchFlag.MatchContains))
    user.click(move.ok)
    user.drop(site.download(110, "friday.csv", moved=True))
    assert [(e.name, e.verdict, e.detail) for e in user.workspace.positions.entries[1:]] == [
        ("Position 1", "move", "No plate"),
        (NAME, "move", "Plate 1"),
    ]
    shown = []
    for row in (1, 2):
        user.select(row)
        shown.append(shown_u(user))
    assert shown == pytest.approx(site.U, rel=0.1)
    user.select(1)
    assert user.banner.title.text() == "The plate has moved on"
    assert user.session.analysis.record.measured.sum() <= site.MOVED_AT_H * 6
    made = [result.made_at for result in user.session.results.values()]

    user.quit()
    for download in tmp_path.glob("*.csv"):
        download.unlink()
    user.start()
    welcome = user.window.welcome
    qtbot.keyClicks(welcome.search, "barn")
    assert welcome.nothing.text() == "No survey matches."
    welcome.search.setText("mill")
    found = welcome.past.visualItemRect(welcome.past.topLevelItem(0)).center()
    qtbot.mouseClick(welcome.past.viewport(), Qt.MouseButton.LeftButton, pos=found)
    user.settle()
    user.select(2)
    assert shown_u(user) == shown[1]
    assert [result.made_at for result in user.session.results.values()] == made
    assert not user.session.autosave.unsaved

    user.will_pick(tmp_path / "report.pdf")
    user.click(user.workspace.buttons["export_report"])
    first_page = pages_of(tmp_path / "report.pdf")[0]
    assert all(words in first_page for words in ("Mill Lane", NAME, f"{shown[0]:.2f}", f"{shown[1]:.2f}"))


def test_the_users_words_stay_plain_text(user, site):
    user.drop(site.download(54, "<i>a & b.csv"))
    user.choose("edit_survey")
    for field in user.dialog.fields.values():
        field.setText(NAME)
    user.click(user.dialog.ok)
    user.choose("edit_position")
    user.dialog.name.setText(NAME)
    user.dialog.notes.setPlainText(NAME)
    user.click(user.dialog.ok)
    user.page.plots.exclusion_requested.emit(user.session.analysis.record.span(318, 324))
    user.dialog.reason.setText(NAME)
    user.click(user.dialog.ok)
    user.choose("show_overview")

    labels = [label for label in user.window.findChildren(QLabel) if NAME in label.text() or "<i>a" in label.text()]
    assert len(labels) >= 7
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    for tooltip, words in (
        (user.workspace.positions.item(1).toolTip(), NAME),
        (user.status.following.toolTip(), "<i>a & b"),
    ):
        assert words in QTextDocumentFragment.fromHtml(tooltip).toPlainText()
    assert user.window.windowTitle().startswith(NAME)


def test_the_demo_is_labelled_shows_every_verdict_and_plays(user, site):
    user.click(user.window.welcome.buttons["open_demo"])
    entries = lambda: {entry.verdict for entry in user.workspace.positions.entries[1:]}  # noqa: E731
    assert entries() == {"fix", "defer", "wait", "move", "complete"}
    assert user.workspace.simulated.text.text().startswith("Simulated")
    user.click(user.workspace.simulated.button)
    user.until(lambda: "complete" not in entries())
    user.click(user.workspace.simulated.button)
    user.until(lambda: "complete" in entries() and not user.window.desk.demo.playing)

    user.drop(site.download(30))
    assert len(user.session.survey.positions) == 1
    assert user.workspace.simulated.isHidden()
