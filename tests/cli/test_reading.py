import argparse
import json

import pytest

from app.cli import reading
from app.cli.main import main
from app.core.errors import InputError
from app.core.loggers.merging import build_record


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, column, hour, value in (("a.csv", "Ch1", 10, 1.2), ("b.csv", "Temp", 10, 68), ("c.csv", "Temp", 11, 4)):
        rows = "".join(f"05/02/2024 {hour}:{tens}0,{value}\n" for tens in range(6))
        (tmp_path / name).write_text(f"Time,{column}\n{rows}")


def sources(line):
    parser = argparse.ArgumentParser()
    reading.add_arguments(parser)
    return reading.sources_from(parser.parse_args(line.split()))


def test_options_for_all_files_and_for_one():
    record = build_record(
        sources(
            "a.csv b.csv c.csv --date-order dmy --q ch1 --q-unit mV --sensitivity 60 --t-in b.csv:Temp "
            "--t-in-unit F --t-out c.csv:Temp --t-out-unit C --offset c.csv:-1"
        )
    )
    assert str(record.start) == "2024-02-05 10:00:00"
    assert (record.q.tolist(), record.delta_t.tolist()) == (pytest.approx([20] * 6), pytest.approx([16] * 6))


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--q HF", "no file has that column"), ("--offset d.csv:1", "give a number"), ("--q-unit C", "give one of")],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        sources(f"a.csv b.csv --date-order dmy {options}")


@pytest.mark.parametrize("keeping", ["", "--save wall.fluxhop"])
@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("a.csv", "--date-order"),
        ("b.csv --date-order dmy --t-in Temp", "--q"),
        (
            "a.csv b.csv c.csv --date-order dmy --q ch1 --t-in b.csv:Temp --t-in-unit F --t-out c.csv:Temp "
            "--t-out-unit C",
            "--offset",
        ),
    ],
)
def test_only_the_terminal_is_told_of_options(line, option, keeping, capsys):
    assert main(f"analyse {line} {keeping}".split()) == 2
    assert option in capsys.readouterr().err
    with pytest.raises(InputError) as refusal:
        build_record(sources(line))
    assert "--" not in str(refusal.value)


def test_inspect(capsys):
    assert main(["inspect", "a.csv"]) == 2
    assert "--date-order" in capsys.readouterr().err
    assert main(["inspect", "a.csv", "--date-order", "mdy", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["rows"], found["last"], found["interval_s"]) == (6, "2024-05-02T10:50:00", 600)
    assert found["channels"] == [{"name": "Ch1", "unit": None, "mean": pytest.approx(1.2), "role": None}]
    assert main(["inspect", "a.csv", "--date-order", "dmy"]) == 0
    assert "6 rows from 2024-02-05T10:00:00" in capsys.readouterr().out
