import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QPushButton

from app.core.loggers.merging import build_record
from app.ui.dialogs.import_files import ImportDialog


@pytest.fixture
def download(tmp_path):
    def write(name="wall.csv", day=20):
        rows = "".join(f"2024-01-{day} 10:{tens}0,600,1200,20,5\n" for tens in range(6))
        (tmp_path / name).write_text("time,HF1 (uV),HF2 (uV),T_in,T_out\n" + rows)
        return tmp_path / name

    return write


@pytest.fixture
def settle(qtbot):
    def wait(dialog):
        qtbot.waitUntil(lambda: not dialog.busy)
        return dialog

    return wait


@pytest.fixture
def opened(qtbot, settle):
    def show(paths, existing=()):
        dialog = ImportDialog(paths, existing=existing)
        qtbot.addWidget(dialog)
        dialog.show()
        return settle(dialog)

    return show


def pick(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


@pytest.fixture
def answered(opened, settle, download):
    dialog = opened([download()])
    assert not dialog.import_button.isEnabled()
    pick(dialog.banner.findChild(QComboBox), "HF2 (uV)")
    settle(dialog).banner.findChild(QDoubleSpinBox).setValue(60)
    dialog.banner.findChild(QPushButton).click()
    return settle(dialog)


def test_only_what_is_ambiguous_is_asked(answered, settle, qtbot):
    answered.surface.click()
    qtbot.keyClick(settle(answered), Qt.Key.Key_Return)
    assert (answered.result(), answered.temperatures) == (1, "surface")
    assert set(build_record(answered.sources).q) == {20}


def test_the_next_download_is_mapped_alike(answered, opened, download):
    answered.accept()
    for existing, hours in (((), 1), (answered.sources, 2)):
        dialog = opened([download(day=21)], existing)
        dialog.accept()
        record = build_record(dialog.sources)
        assert record.q[record.measured].tolist() == [20] * 6 * hours


def test_roles_and_the_clock_can_be_changed(answered, settle):
    pick(answered.page.roles["HF1 (uV)"], "Heat flux")
    answered.page.offset.setValue(-1)
    assert settle(answered).page.roles["HF2 (uV)"].currentText() == "Not used"
    answered.accept()
    record = build_record(answered.sources)
    assert (record.start.hour, set(record.q)) == (9, {10})


def test_a_bad_file_is_explained_and_can_be_left_out(answered, opened, settle, tmp_path):
    answered.accept()
    (tmp_path / "empty.csv").touch()
    dialog = opened([tmp_path / "empty.csv", tmp_path / "absent.csv"], answered.sources)
    assert "is empty" in dialog.banner.text.text()
    assert "no such file" in dialog.banner.text.text()
    dialog.tabs.tabCloseRequested.emit(1)
    assert settle(dialog).import_button.isEnabled()
    dialog.tabs.tabCloseRequested.emit(0)
    assert not settle(dialog).import_button.isEnabled()


def test_it_closes_while_reading(qtbot, download):
    dialog = ImportDialog([download()])
    qtbot.addWidget(dialog)
    dialog.reject()
    qtbot.waitUntil(lambda: not dialog.busy)
    assert dialog.sources == []


def test_an_arrow_key_shows_the_answers_and_gives_none(opened, download, qtbot):
    dialog = opened([download()])
    answers = dialog.banner.findChild(QComboBox)
    with qtbot.assertNotEmitted(dialog.banner.answered):
        qtbot.keyClick(answers, Qt.Key.Key_Down)
    assert answers.view().isVisible()
    answers.hidePopup()
