"""The window's colours, light and dark."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

if TYPE_CHECKING:  # the window is on screen before the core is loaded
    from app.core.verdict import VerdictName

VERDICTS = ("fix", "defer", "wait", "move", "complete")


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    surface: str  # cards, lists, fields and plots
    raised: str  # buttons and table headings
    border: str
    text: str
    muted: str
    disabled: str
    accent: str
    on_accent: str  # text on the accent or on a verdict's colour
    # The verdicts. Each can be read as text on `surface`, and is always shown with its word.
    fix: str
    defer: str
    wait: str
    move: str
    complete: str

    def verdict(self, name: "VerdictName") -> str:
        return getattr(self, name)

    def tint(self, colour: str, strength: float = 0.14) -> str:
        """The surface with a little of `colour` mixed in."""
        base, added = QColor(self.surface), QColor(colour)
        pairs = ((base.red(), added.red()), (base.green(), added.green()), (base.blue(), added.blue()))
        return "#" + "".join(f"{round(old + strength * (new - old)):02x}" for old, new in pairs)


LIGHT = Theme(
    dark=False,
    window="#f3f4f6",
    surface="#ffffff",
    raised="#f9fafb",
    border="#d3d7de",
    text="#1b2028",
    muted="#5b6472",
    disabled="#9aa1ad",
    accent="#0b63b6",
    on_accent="#ffffff",
    fix="#b3261e",
    defer="#626a78",
    wait="#946200",
    move="#0b63b6",
    complete="#00745a",
)
DARK = Theme(
    dark=True,
    window="#181b20",
    surface="#21252c",
    raised="#2b3039",
    border="#3c434f",
    text="#e6e9ee",
    muted="#a0a8b5",
    disabled="#6b7380",
    accent="#62b0f5",
    on_accent="#10141a",
    fix="#ff8577",
    defer="#a6aebb",
    wait="#f0c24b",
    move="#62b0f5",
    complete="#4fd1a9",
)


def system_theme() -> Theme:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def apply_theme(app: QApplication, theme: Theme) -> None:
    app.setStyle("Fusion")
    app.setPalette(_palette(theme))
    app.setStyleSheet(_style_sheet(theme) + _window_style(theme) + "".join(_tone(theme, name) for name in VERDICTS))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (theme.surface, (role.Base, role.ToolTipBase)),
        (theme.raised, (role.AlternateBase,)),
        (theme.border, (role.Mid,)),
        (theme.text, texts),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.disabled))
    return palette


def _style_sheet(theme: Theme) -> str:
    """A label's `role` property may be "title", "heading", "muted" or "error"."""
    return f"""
        QToolTip {{ color: {theme.text}; background: {theme.surface}; border: 1px solid {theme.border}; padding: 4px; }}
        QLabel[role="title"] {{ font-size: 13pt; font-weight: 600; }}
        QLabel[role="heading"] {{ font-weight: 600; }}
        QLabel[role="muted"] {{ color: {theme.muted}; }}
        QLabel[role="error"] {{ color: {theme.fix}; }}
        QPushButton {{
            background: {theme.raised}; border: 1px solid {theme.border}; border-radius: 4px; padding: 5px 14px;
        }}
        QPushButton:hover, QPushButton:focus {{ border-color: {theme.accent}; }}
        QPushButton:pressed, QPushButton:checked {{ background: {theme.tint(theme.accent, 0.2)}; }}
        QPushButton:default:enabled {{
            background: {theme.accent}; border-color: {theme.accent}; color: {theme.on_accent};
        }}
        QPushButton:default:focus {{ border-color: {theme.text}; }}
        QHeaderView::section {{
            background: {theme.raised}; color: {theme.muted}; padding: 4px 6px;
            border: none; border-bottom: 1px solid {theme.border};
        }}
        QHeaderView::section:vertical:checked {{ background: {theme.accent}; color: {theme.on_accent}; }}
        QTableCornerButton::section {{ background: {theme.raised}; border: none; }}
    """


def _window_style(theme: Theme) -> str:
    points, line = QApplication.font().pointSizeF(), f"1px solid {theme.border}"
    return f"""
        QLabel[role="small"] {{ color: {theme.muted}; font-size: {0.92 * points:.1f}pt; }}
        QLabel[role="section"] {{ font-weight: 600; padding-top: 6px; qproperty-indent: 0; }}
        QLabel[role="warning"] {{ background: {theme.tint(theme.wait)}; border-radius: 4px; padding: 6px; }}
        QLabel[role="verdict"] {{ font-size: {1.6 * points:.1f}pt; font-weight: 600; }}
        QLabel[role="figure"] {{ font-size: {2.1 * points:.1f}pt; font-weight: 600; }}
        QPushButton[primary="true"]:enabled {{
            background: {theme.accent}; border-color: {theme.accent}; color: {theme.on_accent};
        }}
        QPushButton[primary="true"]:focus {{ border-color: {theme.text}; }}
        #sheet, #sidebar, QTabWidget#panels QScrollArea {{ background: {theme.surface}; }}
        #sheet QPushButton, #notice QPushButton {{ padding: 4px 10px; }}
        #past, #sheet QListWidget {{ border: {line}; }}
        #past::item, #sheet QListWidget::item {{ padding: 5px 3px; }}
        #past::item:hover, #past::item:selected, #sheet QListWidget::item:selected {{
            background: {theme.tint(theme.accent)}; color: {theme.text};
        }}
        #progress {{ background: {theme.raised}; border-top: {line}; }}
        #drop {{ background: {theme.surface}; border: 2px dashed {theme.border}; border-radius: 12px; }}
        #banner {{ border-bottom: {line}; }}
        #banner QPushButton {{ padding: 7px 14px; }}
        #notice {{ border-bottom: {line}; }}
        #panels::pane {{ border: none; border-top: {line}; top: -1px; }}
        #panels > QTabBar::tab {{
            color: {theme.muted}; padding: 8px 7px 6px; border: none; border-bottom: 2px solid transparent;
        }}
        #panels > QTabBar::tab:selected {{ color: {theme.text}; border-bottom-color: {theme.accent}; }}
        #panels > QTabBar::tab:hover, #panels > QTabBar::tab:focus {{ color: {theme.accent}; }}
        QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked {{
            width: 12px; height: 12px; border: 1px solid {theme.disabled}; background: {theme.surface};
        }}
        QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
        QRadioButton::indicator:checked {{
            width: 6px; height: 6px; border: 4px solid {theme.accent}; border-radius: 7px; background: {theme.surface};
        }}
        QLineEdit, NumberBox {{ border: {line}; border-radius: 3px; padding: 2px; background: {theme.surface}; }}
        QTableView NumberBox {{ border-color: {theme.surface}; border-radius: 0; }}
        QLineEdit:focus, NumberBox:focus {{ border-color: {theme.accent}; }}
        QTableView {{ gridline-color: {theme.border}; }}
        QDialog QTableView, QDialog QTreeView, QDialog QListWidget, QPlainTextEdit {{ border: {line}; }}
        #canvas {{ border: 1px solid {theme.surface}; }}
        #canvas:focus, QPlainTextEdit:focus {{ border-color: {theme.accent}; }}
        QSlider::groove {{ height: 4px; border-radius: 2px; background: {theme.border}; }}
        QSlider::sub-page {{ border-radius: 2px; background: {theme.accent}; }}
        QSlider::handle {{
            width: 10px; margin: -5px 0; border: 2px solid {theme.accent}; border-radius: 7px;
            background: {theme.surface};
        }}
        QSlider::handle:hover, QSlider::handle:focus {{ background: {theme.accent}; border-color: {theme.text}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        QScrollBar {{ background: {theme.surface}; }}
        QScrollBar:vertical {{ width: 10px; }}
        QScrollBar:horizontal {{ height: 10px; }}
        QScrollBar::handle {{ background: {theme.border}; border-radius: 3px; margin: 2px; min-height: 24px; }}
        QScrollBar::handle:hover {{ background: {theme.disabled}; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
        QSplitter::handle {{ background: {theme.border}; }}
        QMenuBar {{ border-bottom: {line}; }}
        QStatusBar {{ border-top: {line}; }}
        QStatusBar::item {{ border: none; }}
        QProgressBar {{ background: {theme.border}; border: none; border-radius: 3px; max-height: 6px; }}
        QProgressBar::chunk {{ background: {theme.accent}; border-radius: 3px; }}
    """


def _tone(theme: Theme, name: str) -> str:
    """For widgets whose `tone` property names a verdict."""
    colour = getattr(theme, name)
    return f"""
        QLabel[tone="{name}"] {{ color: {colour}; }}
        #banner[tone="{name}"] {{ background: {theme.tint(colour, 0.09)}; border-left: 5px solid {colour}; }}
        #notice[tone="{name}"] {{ background: {theme.tint(colour, 0.2)}; }}
        QPushButton[tone="{name}"] {{
            background: {colour}; border-color: {colour}; color: {theme.on_accent}; font-weight: 600;
        }}
        QPushButton[tone="{name}"]:hover, QPushButton[tone="{name}"]:focus {{ border-color: {theme.text}; }}
    """
