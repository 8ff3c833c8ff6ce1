"""Tables from made-up fits whose errors are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app.core.benchmark.corpus import Site
from app.core.benchmark.jobs import Fit
from app.core.benchmark.results import gate, lstm, transfer
from app.core.benchmark.results.exhibits import Result, Section, Table
from app.core.benchmark.results.page import page
from app.core.benchmark.results.panels import panels
from app.core.benchmark.selection import Case
from app.core.record import Record


def site(name, delta_t=10.0, u=2.0, note=""):
    delta_t = delta_t + np.sin(2 * np.pi * np.arange(720) / 144)
    return Site(name, Record(pd.Timestamp("2026-01-01"), delta_t, np.zeros(720), u * delta_t), note=note)


def off_by(error, site, model, seed=42, facts=None):
    return Result(
        Case("transfer", site.name, 48, seed, model), site, "", Fit({"q": site.record.q + error}, facts or {})
    )


def tables(sections):
    return {one.name: one.rows for section in sections for one in section.exhibits if isinstance(one, Table)}


def test_table_2_its_other_aggregates_and_the_wins():
    a, b, mild = site("a"), site("b"), site("mild", delta_t=2.0)
    errors = {
        (a, 42): (1, 2),
        (a, 43): (2, 1),
        (b, 42): (3, 4),
        (b, 43): (4, 9),
        (mild, 42): (7, 8),
        (mild, 43): (7, 8),
    }
    results = [
        off_by(error, where, model, seed)
        for (where, seed), pair in errors.items()
        for model, error in zip(("tcn", "tcn-site-only"), pair, strict=True)
    ]
    found = {name.split("_")[0]: rows for name, rows in tables(transfer.sections(results, "a")).items()}
    tcn = found["tcn-table-2"].set_index("model").loc["tcn"]
    assert (tcn.fits, tcn.rmse, tcn.rmse_sd, tcn.u_error_percent) == pytest.approx((4, 2.5, (5 / 3) ** 0.5, 12.5))
    assert tcn.paper_rmse == 1.5316
    means = found["aggregates"].query("model == 'tcn'").set_index("group").rmse.to_dict()
    expected = {"normal gradient": 2.5, "normal gradient without a": 3.5, "low gradient": 7, "all records": 4}
    assert means == pytest.approx(expected)
    wins = found["paired-wins"].iloc[0]
    assert (wins.pairs, wins.rmse_wins, wins.rmse_reduction_percent) == pytest.approx((4, 3, 37.5))
    assert found["per-site"].query("model == 'tcn-site-only'").rmse.tolist() == pytest.approx([1.5, 6.5, 8])


def test_only_records_with_the_same_seeds_and_models_are_averaged_together():
    a, b, c = site("a"), site("b"), site("c")
    results = [off_by(1, a, model, seed) for model in ("ratio", "tcn") for seed in (42, 43)]
    results += [off_by(1, b, "ratio"), off_by(1, b, "tcn"), off_by(1, c, "ratio")]
    assert [(panel.title, "".join(r.case.record for r in panel.results)) for panel in panels(results)] == [
        ("seeds 42, 43; ratio, tcn", "aaaa"),
        ("seed 42; ratio, tcn", "aabb"),
        ("seed 42; ratio", "abc"),
    ]


def test_the_gate_counts_each_record_once():
    def moved(error, held):
        return {"verdict": "move", "u_model": 1.0, "u_error_percent": error, "u_held": held}

    told = {"a": moved(4.0, True), "b": moved(15.0, False), "c": {"verdict": "defer"}}
    results = [off_by(0, site(name), "field", seed, {"gate": row}) for name, row in told.items() for seed in (42, 43)]
    summary = tables(gate.sections(results))["gate-summary"].set_index("verdict")
    counts = summary[["records", "with_u", "within_10", "within_20", "u_held"]]
    assert counts.T.to_dict("list") == {"defer": [1, 0, 0, 0, 0], "move": [2, 2, 1, 2, 1], "any": [3, 2, 1, 2, 1]}


def lstm_fit(where, share, seed=42):
    return Result(Case("lstm", where.name, None, seed, "lstm"), where, "", Fit({"q": share * where.record.q}, {}))


def test_table_4_and_the_pilot_house():
    wall, house = site("wall", u=4.0, note="LSTM paper S1 winter"), site("house", note="LSTM paper pilot house")
    found = tables(lstm.sections([lstm_fit(wall, 0.8), lstm_fit(wall, 1.0, 43), lstm_fit(house, 0.75)]))
    for row in found["lstm-table-4"].itertuples():
        assert (row.u_iso, row.u_hfm, row.u_dl, row.du_dl_percent) == pytest.approx((4.3, 4, 3.6, -16.279), abs=1e-3)
        assert (row.grade_hfm, row.grade_dl) == ("very good", "good")
    pilot = found["lstm-field"].iloc[0]
    assert (pilot.difference_percent, pilot.heat_hfm_wh, pilot.paper_u_hfm) == pytest.approx((-25, 2400, 1.416))


def test_a_simulated_wall_is_not_set_beside_the_papers():
    wall = replace(site("wall"), note="simulated, after LSTM paper S1 winter")
    assert "paper_u_hfm" not in tables(lstm.sections([lstm_fit(wall, 1)]))["lstm-table-4"]


def test_users_text_stays_text_in_the_page():
    html = page("", "", [Section("A", "", [Table("t", "T", "", pd.DataFrame({"note": ["<script>x"]}))])], {})
    assert "&lt;script&gt;x" in html and "<script" not in html
