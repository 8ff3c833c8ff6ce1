"""Save plots as a picture."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QRect, QSaveFile
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView

from app.core.errors import InputError

PNG_SCALE = 2


def save_image(view: QGraphicsView, path: Path) -> None:
    suffix, size = path.suffix.lower(), view.viewport().size()
    if suffix not in (".png", ".svg"):
        raise InputError(f"{path.name}: plots are saved as PNG or SVG. End the name with .png or .svg.")
    picture = QBuffer()
    picture.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        image = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
        _render(view, image)
        image.save(picture, "PNG")  # type: ignore[call-overload]
    else:
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
        drawing.setOutputDevice(picture)
        drawing.setSize(size)
        drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
        drawing.setResolution(view.logicalDpiY())
        drawing.setTitle("ΔT, heat flux and running U")
        _render(view, drawing)
    file = QSaveFile(str(path))
    if not (file.open(QIODevice.OpenModeFlag.WriteOnly) and file.write(picture.data()) > 0 and file.commit()):
        raise InputError(f"{path} could not be saved: {file.errorString()}. Choose another folder or name.")


def _render(view: QGraphicsView, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        view.render(painter)
