"""Slow models, following, undo, saving and the replay, as the window shows them."""

import random
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from app.core.errors import InputError
from app.core.sensors.interface import Estimate
from app.core.sensors.published import site as published
from app.core.survey.file import SurveyFile


def start_training(user, site, monkeypatch, epochs):
    monkeypatch.setattr(published, "PRETRAINED", published.PublishedTcn(True, epochs=epochs))
    user.drop(site.download(54))
    panel = user.page.calibration
    user.page.tabs.setCurrentWidget(panel)
    user.click(panel.presets["48 h"])
    user.click(panel.overlays["tcn"])
    assert "tcn" not in user.session.analysis.runs
    user.click(panel.calibrate)


def test_a_slow_model_is_calibrated_once_and_its_continuation_grows(user, site, monkeypatch):
    start_training(user, site, monkeypatch, epochs=20)
    user.until(lambda: not user.session.training.position)
    user.settle()
    before = user.session.analysis.runs["tcn"]
    site.download(66)
    user.poll()
    after = user.session.analysis.runs["tcn"]
    assert (before.continuation.hours, after.continuation.hours) == (6, 18)
    assert after.calibrated is before.calibrated
    assert user.page.calibration.calibrate.isHidden()
    assert "last reading 15 Jan 2026, 03:50" in user.status.following.text()


def test_training_shows_a_preview_while_the_rest_stays_live_and_can_be_cancelled(user, site, monkeypatch):
    start_training(user, site, monkeypatch, epochs=10**6)
    user.until(lambda: "tcn" in user.session.analysis.runs)
    site.download(60)
    user.poll()
    assert len(user.session.analysis.runs["tcn"].q) == 360
    assert np.isfinite(user.session.analysis.runs["tcn"].q[288:324]).all()
    assert "tcn" not in user.session.result.analysis.runs
    user.click(user.page.progress.cancel)
    user.until(user.page.progress.isHidden)
    assert "tcn" not in user.session.analysis.runs
    assert user.page.calibration.calibrate.isVisible()


def test_other_hours_stop_a_training_that_no_longer_fits(user, site, monkeypatch):
    start_training(user, site, monkeypatch, epochs=10**6)
    user.until(lambda: "tcn" in user.session.analysis.runs)
    user.click(user.page.calibration.presets["72 h"])
    user.until(user.page.progress.isHidden)
    assert user.session.analysis.verdict.name == "wait"


def test_closing_in_mid_calibration_is_clean_and_loses_nothing(user, site, monkeypatch):
    start_training(user, site, monkeypatch, epochs=10**6)
    path = user.session.autosave.path
    user.session.edit("the title", lambda survey: replace(survey, title="At the last moment"))
    user.quit()
    saved = SurveyFile(path).load().survey
    assert (saved.title, saved.positions[0].settings.overlays) == ("At the last moment", ("tcn",))
    user.start()


def test_commands_at_random_moments_leave_the_right_result(user, site, monkeypatch, qtbot):
    start_training(user, site, monkeypatch, epochs=10**6)
    session, rng, panel = user.session, random.Random(1), user.page.calibration
    acts = [session.undo, session.redo, session.calibrate, session.training.cancel, session.poll]
    acts += [lambda: user.window.command("next_position"), lambda: user.page.replay.slider.setValue(rng.randrange(324))]
    acts += [panel.presets["72 h"].click, panel.presets["Auto"].click, lambda: site.download(rng.randrange(54, 60))]
    for _ in range(60):
        rng.choice(acts)()
        qtbot.wait(rng.randrange(15))
    session.select("position-1")
    user.settle()
    assert session.analysis.settings.hours == session.survey.positions[0].settings.hours
    assert len(session.analysis.record) == session.survey.loggers[0].downloads[0].content.count(b"\n") - 1


def test_undo_takes_back_the_edit_but_not_the_new_readings(user, site):
    user.drop(site.download(54, sign=-1))
    assert (user.banner.u.text(), user.primary.text()) == ("No U-value", "Correct for a reversed plate")
    user.click(user.primary)
    assert user.session.analysis.verdict.name == "move"
    site.download(60, sign=-1)
    user.poll()
    user.choose("undo")
    assert (user.session.analysis.verdict.name, len(user.session.analysis.record)) == ("fix", 360)
    user.choose("redo")
    assert (user.session.analysis.verdict.name, len(user.session.analysis.record)) == ("move", 360)


def test_following_waits_for_a_missing_file_and_can_be_turned_off(user, site):
    path = site.download(30)
    user.drop(path)
    path.unlink()
    user.poll()
    assert user.status.following.text().startswith("Waiting for logger.csv")
    site.download(36)
    user.choose("follow")
    user.poll()
    assert len(user.session.analysis.record) == 180
    user.choose("follow")
    user.poll()
    assert len(user.session.analysis.record) == 216


def test_a_file_without_a_last_line_end_keeps_its_last_reading(user, site):
    path = site.download(54)
    path.write_bytes(path.read_bytes().rstrip())
    user.drop(path)
    user.poll()
    assert len(user.session.analysis.record) == 324


def test_the_slider_replays_the_verdict(user, site):
    user.drop(site.download(54))
    user.page.replay.slider.setValue(30 * 6)
    user.settle()
    assert user.banner.title.text() == "On 13 Jan 2026, 16:00: Leave the plate"
    user.click(user.primary)
    assert user.banner.title.text() == "The plate can move"
    assert user.page.replay.slider.value() == 54 * 6


def test_stored_numbers_stand_until_analysing_again_shows_the_change(user, site, tmp_path):
    user.drop(site.download(54))
    survey, result = user.session.survey, user.session.result
    headline = replace(result.analysis.headline, u=Estimate(9.87, 9, 10))
    old = {"position-1": replace(result, analysis=replace(result.analysis, headline=headline))}
    user.drop(SurveyFile(tmp_path / "old.fluxhop").save(survey, old))
    assert user.banner.u.text() == "U = 9.87"
    user.choose("analyse_again")
    assert "was 9.87" in user.dismiss_message()
    assert user.banner.u.text() != "U = 9.87"
    user.choose("undo")
    assert user.banner.u.text() == "U = 9.87"


def test_a_failed_save_is_shown_and_holds_the_window_open(user, site, monkeypatch, tmp_path):
    def disk_full(*_):
        raise InputError("The disk is full.")

    with monkeypatch.context() as broken:
        broken.setattr(SurveyFile, "save", disk_full)
        user.drop(site.download(54))
        assert user.workspace.unsaved.isVisible()
        assert "The disk is full." in user.workspace.unsaved.text.text()
        QTimer.singleShot(0, lambda: QApplication.activeModalWidget().button(QMessageBox.StandardButton.Cancel).click())
        assert not user.window.close()
    user.will_pick(tmp_path / "elsewhere.fluxhop")
    user.click(user.workspace.unsaved.button)
    assert user.workspace.unsaved.isHidden()
    assert SurveyFile(tmp_path / "elsewhere.fluxhop").load().results["position-1"].analysis.verdict.name == "move"


def test_a_second_window_on_the_same_file_loses_nothing(user, site):
    user.drop(site.download(30))
    assert user.session.autosave.flush()
    other = SurveyFile(user.session.autosave.path)
    contents = other.load()
    other.save(replace(contents.survey, title="Theirs"), contents.results)
    user.session.edit("the title", lambda survey: replace(survey, title="Ours"))
    user.until(lambda: "saved beside it" in user.workspace.notice.text.text())
    assert [SurveyFile(path).load().survey.title for path in (other.path, user.session.autosave.path)] == [
        "Theirs",
        "Ours",
    ]


@pytest.mark.parametrize("error", [InputError("Mend this."), ZeroDivisionError("unforeseen")])
def test_a_workers_error_is_a_message_and_leaves_no_old_number(user, site, monkeypatch, error):
    def fail(*_):
        raise error

    user.drop(site.download(30))
    monkeypatch.setattr("app.ui.session.analyse_position", fail)
    user.page.calibration.presets["72 h"].click()
    assert str(error) in user.dismiss_message()
    assert user.banner.title.text() == "No verdict yet"


def test_another_slow_model_stops_the_one_that_is_no_longer_wanted(user, site, monkeypatch):
    start_training(user, site, monkeypatch, epochs=10**6)
    user.click(user.page.calibration.overlays["lstm"])
    assert user.page.progress.isVisible()
    user.click(user.page.calibration.overlays["tcn"])
    user.until(user.page.calibration.calibrate.isVisible)


def test_a_failed_save_as_leaves_the_survey_saved_where_it_was(user, site, tmp_path):
    user.drop(site.download(30))
    before = user.session.autosave.path
    user.will_pick(tmp_path / "unplugged" / "wall.fluxhop")
    user.choose("save_as")
    assert "wall.fluxhop could not be saved" in user.dismiss_message()
    assert (user.session.autosave.path, user.status.saving.text()) == (before, "All changes saved")
    user.will_pick(tmp_path / "Łódź.fluxhop")
    user.choose("save_as")
    assert user.workspace.title.text() == "Łódź"
