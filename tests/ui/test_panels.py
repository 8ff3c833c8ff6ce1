import pandas as pd

from app.core.report import explanations
from app.core.survey.editing import move_plate


def test_the_continued_trace_never_ticks_the_iso_checklist(user, site):
    user.drop(site.download(120))
    at = pd.Timestamp("2026-01-14 16:00")
    user.session.edit("", lambda survey: move_plate(survey, survey.plates[0].id, at, None))
    user.settle()
    checks = user.page.checks
    measured, continued = checks.iso.rows.shown[0], checks.continued.rows.shown[0]
    assert (measured.mark.text(), measured.value.text(), measured.limit.text()) == ("✕", "48 h", "≥ 72 h")
    assert (continued.mark.text(), continued.mark.property("tone")) == ("✓", "defer")
    analysis = user.session.analysis
    assert {check.name for check in (*analysis.iso.checks, *analysis.calibration.checks)} <= explanations.CHECKS.keys()

    user.session.edit(
        "", lambda survey: move_plate(survey, survey.plates[0].id, at + pd.Timedelta(days=2), "position-1")
    )
    user.settle()
    user.page.tabs.setCurrentWidget(user.page.calibration)
    before = user.session.analysis.calibration.hours
    user.click(user.page.calibration.return_visits)
    assert user.session.analysis.calibration.hours == before + 18


def test_no_panel_shows_a_u_value_under_fix(user, site):
    user.drop(site.download(96, sign=-1))
    assert not user.page.methods.measured.shown and not user.page.methods.assisted.shown
    assert {row.figure.text() for row in user.page.calibration.runs.shown} <= {"", "–"}
    assert user.workspace.positions.entries[1].u == ""


def test_other_hours_and_the_best_window(user, site):
    user.drop(site.download(120))
    panel, methods = user.page.calibration, user.page.methods
    user.page.tabs.setCurrentWidget(panel)
    user.click(panel.presets["Other"])
    panel.hours.setValue(60)
    user.settle()
    assert user.session.analysis.calibration.hours == 60
    user.choose("undo")
    assert panel.hours.value() == 96
    user.page.tabs.setCurrentWidget(methods)
    user.click(methods.best_window)
    assert "never completes" in methods.measured.shown[-1].remark.text()


def test_an_exclusion_is_listed_and_can_be_restored(user, site):
    user.drop(site.download(54))
    user.page.plots.exclusion_requested.emit(user.session.analysis.record.span(60, 120))
    user.dialog.reason.setText("Window open")
    user.click(user.dialog.ok)
    assert not user.session.analysis.record.measured[60:120].any()
    assert any("Window open" in note.text() for note in user.page.notes.assumed.shown)
    user.page.tabs.setCurrentWidget(user.page.faults)
    user.click(user.page.faults.exclusions.shown[0].restore)
    assert user.session.analysis.record.measured[60:120].all()
