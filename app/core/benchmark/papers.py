"""What the two papers print, to set beside our figures."""

from dataclasses import dataclass

from app.core.sensors.lstm import PILOT, Lstm

TCN_PAPER = (
    "Synthetic-to-Real Transfer with a Causal Temporal Convolutional Network for Site-Calibrated Virtual "
    "Heat-Flux Sensing"
)
LSTM_PAPER = (
    "Gumbarević, Milovanović, Dalbelo Bašić and Gaši, Combining Deep Learning and the Heat Flux Method for In-Situ "
    "Thermal-Transmittance Measurement Improvement, Energies 15(14) 5029, 2022"
)

# By network: the mean and the sample SD of q RMSE.
TCN_TABLE_1 = {
    "tcn": (0.6356, 0.0125),
    "lstm": (0.6973, 0.0410),
    "gru": (0.6980, 0.0152),
    "transformer": (1.1688, 0.1132),
}
# By hours and model: the mean and the sample SD of q RMSE, the mean R², and the mean U error in %.
TCN_TABLE_2 = {
    (48, "ratio"): (3.7920, 1.3442, 0.0104, 9.9119),
    (48, "tcn-site-only"): (1.6716, 1.2567, 0.8149, 13.2614),
    (48, "tcn"): (1.5316, 1.2329, 0.8401, 17.5848),
    (72, "ratio"): (3.7986, 1.2730, 0.0026, 18.2181),
    (72, "tcn-site-only"): (1.7885, 1.5237, 0.7525, 23.4497),
    (72, "tcn"): (1.6245, 1.3782, 0.7922, 22.2438),
}


@dataclass(frozen=True)
class LstmCase:
    """A row of the LSTM paper's Table 3, with the U-values of its Table 4."""

    model: Lstm
    u_iso: float | None
    u_hfm: float
    u_dl: float


PILOT_HOUSE = "pilot house"
LSTM_CASES = {
    "S1 winter": LstmCase(Lstm(16, 256, 0.5, 0.05, 100), 4.30, 4.06, 4.16),
    "S1 summer": LstmCase(Lstm(4, 512, 0.05, 0.01, 200), 4.30, 4.64, 4.18),
    "S1 transition": LstmCase(Lstm(4, 128, 0.0, 0.1, 80), 4.30, 3.88, 3.76),
    "S2 winter": LstmCase(Lstm(16, 128, 0.5, 0.01, 100), 0.21, 0.17, 0.22),
    "S2 summer": LstmCase(Lstm(16, 512, 0.5, 0.008, 60), 0.21, 0.28, 0.15),
    "S2 transition": LstmCase(Lstm(16, 128, 0.5, 0.1, 150), 0.21, 0.41, 0.33),
    "S3 winter": LstmCase(Lstm(8, 256, 0.1, 0.02, 300), 0.21, 0.21, 0.20),
    "S3 summer": LstmCase(Lstm(8, 512, 0.5, 0.02, 200), 0.21, 0.20, 0.18),
    "S3 transition": LstmCase(Lstm(8, 256, 0.0, 0.005, 100), 0.21, 0.19, 0.08),
    PILOT_HOUSE: LstmCase(PILOT, None, 1.4160, 1.1552),
}
