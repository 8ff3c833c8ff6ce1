"""The continuation models by name. Each is imported on first use, as most need torch."""

import pkgutil
from dataclasses import dataclass

from app.core.sensors.interface import Model


@dataclass(frozen=True)
class Entry:
    title: str
    about: str
    where: str
    slow: bool = False  # takes minutes, so it runs only when asked


DEFAULT_MODEL = "field"
DEFAULT_SEED = 42
MODELS = {
    "field": Entry("Field model", "Pretrained TCN, calibrated in closed form, with intervals.", "field.model:FIELD"),
    "tcn": Entry("Published TCN", "The paper's protocol: 10,000 epochs.", "published.site:PRETRAINED", slow=True),
    "tcn-site-only": Entry("Site-only TCN", "The same, from random weights.", "published.site:SITE_ONLY", slow=True),
    "lstm": Entry("Published LSTM", "From ΔT alone, as on its paper's pilot house.", "lstm:PILOT", slow=True),
    "dynamic": Entry("Dynamic (Annex B)", "Least squares as in ISO 9869-1, Annex B.", "dynamic"),
    "ratio": Entry("Ratio", "ΔT times the calibration's Σq/ΣΔT.", "ratio"),
}


def load_model(name: str) -> Model:
    return pkgutil.resolve_name(f"app.core.sensors.{MODELS[name].where}")
