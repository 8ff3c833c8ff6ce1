"""What the mouse can do, the keyboard can."""

import pandas as pd
from PySide6.QtCore import Qt

from app.core.record import Span
from app.ui.dialogs.exclusion import ExclusionDialog


def test_enter_presses_the_focused_button(user, site, qtbot):
    user.will_pick(site.download(30))
    qtbot.keyClick(user.window.welcome.buttons["import_files"], Qt.Key.Key_Return)
    user.settle()
    assert user.session.is_open


def test_a_period_is_excluded_by_typing_its_times(user, site, qtbot):
    user.drop(site.download(30))
    record = user.session.analysis.record
    user.choose("exclude_period")
    dialog = user.dialog
    assert dialog.exclusion.span == record.span(0, 180)
    dialog.end.set_value(record.start)
    assert not dialog.ok.isEnabled()
    dialog.end.set_value(record.time_at(12))
    qtbot.keyClick(dialog.reason, Qt.Key.Key_Return)
    assert [each.span for each in user.session.survey.positions[0].settings.edits.exclusions] == [record.span(0, 12)]


def test_a_typed_period_keeps_the_records_zone(qtbot):
    span = Span(pd.Timestamp("2026-01-12 10:00+02:00"), pd.Timestamp("2026-01-12 14:00+02:00"))
    dialog = ExclusionDialog(span)
    qtbot.addWidget(dialog)
    dialog.end.set_value(pd.Timestamp("2026-01-12 11:00"))
    assert dialog.exclusion.span == Span(span.start, pd.Timestamp("2026-01-12 11:00+02:00"))


def test_the_plots_show_that_they_have_the_keys(user, site):
    user.drop(site.download(30))
    canvas = user.page.plots.canvas
    user.window.activateWindow()
    canvas.setFocus()
    user.until(canvas.hasFocus)
    assert canvas.grab().toImage().pixelColor(0, 50).name() == user.window.look.accent


def test_tab_reaches_the_verdicts_button_straight_after_the_sidebar(user, site):
    user.drop(site.download(30))
    user.workspace.buttons["export_report"].setFocus()
    user.window.focusNextChild()
    assert user.window.focusWidget() is user.primary
