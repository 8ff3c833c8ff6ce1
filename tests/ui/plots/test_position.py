from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from app.core.analysis import analyse
from app.core.errors import InputError
from app.core.settings import Settings
from app.ui.plots.colours import plot_colours
from app.ui.plots.position import PositionPlots
from app.ui.plots.time_axis import clock_seconds
from app.ui.theme import DARK, LIGHT

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def plots(qtbot, analysis):
    widget = PositionPlots()
    qtbot.addWidget(widget)
    widget.resize(760, 560)
    widget.set_theme(LIGHT)
    widget.show_analysis(analysis)
    with qtbot.waitExposed(widget):
        widget.show()
    QApplication.processEvents()
    return widget


def on_flux_plot(plots, record, step):
    panel = plots.panels[1]
    x = panel.mapViewToScene(QPointF(clock_seconds(record.start) + 600 * step, 0)).x()
    return plots.canvas.mapFromScene(QPointF(x, panel.sceneBoundingRect().center().y()))


def flux_pixels(plots, record, first, stop):
    """Red, green and blue of the flux plot between two steps, without its edges."""
    image = plots.canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    frame = plots.panels[1].sceneBoundingRect().toRect()
    left, right = (on_flux_plot(plots, record, step).x() for step in (first, stop))
    return pixels[frame.top() + 8 : frame.bottom() - 8, left:right]


def count(pixels, colour):
    return int((np.abs(pixels - QColor(colour).getRgb()[:3]).max(axis=-1) < 30).sum())


def drag(qtbot, plots, record, first, stop, key=NO_KEY):
    viewport = plots.canvas.viewport()
    qtbot.mouseMove(viewport, on_flux_plot(plots, record, first))
    qtbot.mousePress(viewport, LEFT, key, on_flux_plot(plots, record, first))
    for step in ((first + stop) // 2, stop):
        qtbot.wait(20)  # pyqtgraph drops moves that come faster than 100 a second
        point = QPointF(on_flux_plot(plots, record, step))
        move = QMouseEvent(
            QEvent.Type.MouseMove, point, viewport.mapToGlobal(point), Qt.MouseButton.NoButton, LEFT, key
        )
        QApplication.sendEvent(viewport, move)
    qtbot.mouseRelease(viewport, LEFT, key, on_flux_plot(plots, record, stop))


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_each_curve_is_on_the_screen_in_its_own_hours(plots, record, theme):
    plots.set_theme(theme)
    colours, before, after = plot_colours(theme), *(flux_pixels(plots, record, *s) for s in ((5, 400), (520, 690)))
    assert count(before, colours.measured) > 100 and count(before, colours.virtual) == 0
    assert count(after, colours.virtual) > 20 and count(after, colours.measured) == 0


def test_nothing_is_drawn_across_a_gap(plots, record):
    pixels = flux_pixels(plots, record, 705, 795)
    assert pixels.min() > 200 and np.ptp(pixels, axis=-1).max() < 12  # only the white ground and its grey grid


def test_the_crosshair_reads_every_plot_at_one_time(qtbot, plots, record):
    plots.focus_on(record.span(100, 101))
    qtbot.mouseMove(plots.canvas.viewport(), on_flux_plot(plots, record, 100.5))
    qtbot.waitUntil(lambda: bool(plots.time_label.text()))
    assert plots.time_label.text() == f"{record.time_at(100):%a %d %b %Y, %H:%M}"
    assert [panel.heading.readings[0][1] for panel in plots.panels] == [
        f"{record.delta_t[100]:.1f}",
        f"{record.q[100]:.1f}",
        f"{record.q[:101].sum() / record.delta_t[:101].sum():.2f}",
    ]


@pytest.mark.parametrize("with_shift", [False, True])
def test_dragging_asks_for_an_exclusion(qtbot, plots, record, with_shift):
    plots.exclude_action.setChecked(not with_shift)
    with qtbot.waitSignal(plots.exclusion_requested) as asked:
        drag(qtbot, plots, record, 300, 100, Qt.KeyboardModifier.ShiftModifier if with_shift else NO_KEY)
    span = asked.args[0]
    assert abs(span.start - record.time_at(100)).total_seconds() <= 600
    assert abs(span.end - record.time_at(300)).total_seconds() <= 600
    assert not plots.exclude_action.isChecked()


def test_a_plain_drag_pans_all_three_plots(qtbot, plots, record):
    plots.focus_on(record.span(300, 500))
    left = plots.view_range[0]
    with qtbot.assertNotEmitted(plots.exclusion_requested):
        drag(qtbot, plots, record, 450, 350)
    assert plots.view_range[0] > left + 40 * 600
    assert len({tuple(panel.viewRange()[0]) for panel in plots.panels}) == 1


def test_clicking_a_fault_names_it(qtbot, plots, record):
    with qtbot.waitSignal(plots.fault_clicked) as clicked:
        qtbot.mouseClick(plots.canvas.viewport(), LEFT, NO_KEY, on_flux_plot(plots, record, 200.5))
    assert clicked.args[0].kind == "spike"


def test_an_exclusion_explains_itself_in_plain_text(plots, record):
    point, viewport = on_flux_plot(plots, record, 465), plots.canvas.viewport()
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, point, viewport.mapToGlobal(point)))
    assert "&lt;i&gt;Window&lt;/i&gt; open" in QToolTip.text()
    QToolTip.hideText()


def test_the_view_is_kept_while_the_record_grows(plots, analysis, record):
    earlier, end = analyse(record[:600], Settings(hours=72)), clock_seconds(record.time_at(len(record)))

    def after_growing(span):
        plots.show_analysis(earlier)
        if span:
            plots.focus_on(span)
        before = plots.view_range
        plots.show_analysis(analysis, keep_view=True)
        return before, plots.view_range

    before, after = after_growing(None)
    assert after == (before[0], end)
    before, after = after_growing(record.span(100, 200))
    assert after == before
    before, after = after_growing(record.span(590, 600))
    assert after == (end - (before[1] - before[0]), end)


def test_the_view_opens_a_day_before_a_plate_that_came_late(plots, record):
    plots.show_analysis(analyse(record.with_flux_only(np.arange(len(record)) >= 400)))
    assert plots.view_range[0] == clock_seconds(record.time_at(400 - 144))
    plots.show_all()
    assert plots.view_range[0] == clock_seconds(record.start)


def test_short_and_fluxless_records_and_none_can_be_shown(plots, record):
    for short in (record[:30].without_flux(), replace(record[:30], t_out=np.full(30, np.nan))):
        plots.show_analysis(analyse(short))
        assert plots.panels[2].drawing.chart.message.startswith("No U-value")
        assert not plots.grab().isNull()
    plots.show_analysis(None)
    assert not any(panel.heading.legend for panel in plots.panels)


def test_export(plots, tmp_path):
    plots.export_image(tmp_path / "plots.png")
    assert QImage(str(tmp_path / "plots.png")).width() == 2 * plots.canvas.viewport().width()
    plots.export_image(tmp_path / "plots.SVG")
    elements = list(ElementTree.parse(tmp_path / "plots.SVG").iter())
    assert "Heat flux q" in [element.text for element in elements]
    virtual = [element for element in elements if element.get("stroke") == plot_colours(LIGHT).virtual]
    assert virtual and all(element.get("stroke-dasharray") for element in virtual)
    for path, message in ((tmp_path / "plots.gif", "PNG or SVG"), (tmp_path / "gone" / "plots.png", "could not be")):
        with pytest.raises(InputError, match=message):
            plots.export_image(path)
