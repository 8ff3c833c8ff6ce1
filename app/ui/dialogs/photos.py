"""A row of photos with their captions."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QImageReader, QPixmap
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QListWidget, QListWidgetItem, QPushButton, QWidget

from app.core.errors import InputError
from app.core.survey.model import Photo
from app.ui.widgets import column, tip

LONGEST_SIDE_PX = 2000  # sharp across a page of the report, and small enough to save after every edit
THUMBNAIL = QSize(112, 84)


class PhotoList(QWidget):
    refused = Signal(str)

    def __init__(self, photos: Iterable[Photo]) -> None:
        super().__init__()
        self.photos: list[Photo] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Photos")
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setIconSize(THUMBNAIL)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setWrapping(False)
        self.list.setGridSize(THUMBNAIL + QSize(16, 28))
        self.list.setFixedHeight(THUMBNAIL.height() + 48)
        self.caption = QLineEdit(placeholderText="Caption")
        self.add_button = QPushButton("Add…", autoDefault=False)
        self.add_button.setToolTip(f"The survey keeps a copy, at most {LONGEST_SIDE_PX} pixels across.")
        self.remove_button = QPushButton("Remove", autoDefault=False)
        controls = QHBoxLayout()
        for control in (self.caption, self.add_button, self.remove_button):
            controls.addWidget(control)
        column(self, (self.list, controls))
        self.setFocusProxy(self.add_button)

        self.list.currentRowChanged.connect(self._show_caption)
        self.caption.textEdited.connect(self._set_caption)
        self.add_button.clicked.connect(self._choose_files)
        self.remove_button.clicked.connect(self._remove)
        for photo in photos:
            self._add(photo)
        self._show_caption()

    def add_files(self, paths: Iterable[Path]) -> None:
        problems = []
        for path in paths:
            try:
                self._add(load_photo(path))
            except InputError as error:
                problems.append(str(error))
        self.refused.emit("\n".join(problems))

    def _choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, "Add photos", filter="Photos (*.jpg *.jpeg *.png);;All files (*)")
        self.add_files(map(Path, names))

    def _add(self, photo: Photo) -> None:
        self.photos.append(photo)
        content = QBuffer()
        content.setData(photo.content)
        picture = QPixmap.fromImage(_read_within(QImageReader(content), 2 * THUMBNAIL.width()))
        item = QListWidgetItem(QIcon(picture), photo.caption or photo.name, self.list)
        item.setToolTip(tip(photo.name))
        self.list.setCurrentItem(item)

    def _remove(self) -> None:
        row = self.list.currentRow()
        self.list.takeItem(row)
        del self.photos[row]
        self._show_caption()

    def _show_caption(self) -> None:
        row = self.list.currentRow()
        self.caption.setText(self.photos[row].caption if row >= 0 else "")
        self.caption.setEnabled(row >= 0)
        self.remove_button.setEnabled(row >= 0)

    def _set_caption(self, caption: str) -> None:
        row = self.list.currentRow()
        self.photos[row] = replace(self.photos[row], caption=caption)
        self.list.item(row).setText(caption or self.photos[row].name)


def load_photo(path: Path) -> Photo:
    """Upright, and without the camera's metadata, which can give away where a client lives."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    image = _read_within(reader, LONGEST_SIDE_PX)
    if image.isNull():
        raise InputError(f"{path.name} cannot be read as a picture: {reader.errorString()}. Save it as JPEG or PNG.")
    content, suffix = QByteArray(), "png" if image.hasAlphaChannel() else "jpg"
    image.save(QBuffer(content), suffix, 88)  # type: ignore[call-overload]
    return Photo(f"{path.stem}.{suffix}", bytes(content.data()))


def _read_within(reader: QImageReader, pixels: int) -> QImage:
    reader.setAutoTransform(True)
    if max(reader.size().width(), reader.size().height()) > pixels:
        reader.setScaledSize(reader.size().scaled(pixels, pixels, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read()
