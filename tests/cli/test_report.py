import json
import subprocess
import sys
from dataclasses import replace

import pytest

from app.cli.main import main
from app.core.survey.file import SurveyFile
from tests.reports import log, pages_of


@pytest.fixture(autouse=True)
def in_a_folder_with_a_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_bytes(log(4, 60))


def printed(capsys, command):
    assert main([*command.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("options", ["", "--hours 36 --model ratio --temperatures surface --best-window"])
def test_a_saved_survey_reports_the_same_figures_without_its_logger_file(options, tmp_path, capsys):
    plain = printed(capsys, f"analyse log.csv {options}")
    saved = printed(capsys, f"analyse log.csv {options} --save s.fluxhop")
    (tmp_path / "log.csv").unlink()
    assert printed(capsys, "report s.fluxhop")["positions"] == [saved]
    plain["model"]["seconds"] = saved["model"]["seconds"]
    assert plain == saved


def test_every_output_needs_neither_torch_nor_qt(tmp_path):
    main(["analyse", "log.csv", "--save", "s.fluxhop"])
    before = (tmp_path / "s.fluxhop").read_bytes()
    words = "report s.fluxhop --out r.pdf --csv r.csv --xlsx r.xlsx --traces t --plots p --plot-format svg"
    script = f"import sys; from app.cli.main import main; print(main({words.split()}), "
    script += "{'torch', 'PySide6'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "0 set()\n"
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")} - {"log.csv", "s.fluxhop"}
    assert written == {"r.pdf", "r.csv", "r.xlsx", "t/01-Position-1.csv", "p/01-Position-1.svg"}
    assert (tmp_path / "s.fluxhop").read_bytes() == before


def test_both_commands_write_the_same_report(tmp_path):
    assert main(["analyse", "log.csv", "--save", "s.fluxhop", "--report", "direct.pdf"]) == 0
    assert main(["report", "s.fluxhop"]) == 0
    assert pages_of(tmp_path / "s.pdf") == pages_of(tmp_path / "direct.pdf")


def test_a_simulated_record_is_reported_as_simulated(tmp_path):
    (tmp_path / "log.csv").rename(tmp_path / "simulated_0001.csv")
    assert main(["analyse", "simulated_0001.csv", "--report", "r.pdf"]) == 0
    assert all("SIMULATED DATA" in page for page in pages_of(tmp_path / "r.pdf"))


def test_save_replaces_only_what_the_same_command_saved(tmp_path, capsys):
    command = ["analyse", "log.csv", "--save", "s.fluxhop"]
    assert main(command) == main(command) == 0
    file = SurveyFile("s.fluxhop")
    contents = file.load()
    file.save(replace(contents.survey, notes="A day's work"), contents.results)
    assert main(command) == 2 and "holds other work" in capsys.readouterr().err
    assert file.load().survey.notes == "A day's work"
    assert main([*command, "--overwrite"]) == 0 and file.load().survey.notes == ""
    assert [path.name for path in tmp_path.glob("*.fluxhop")] == ["s.fluxhop"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("analyse log.csv --save log.csv --overwrite", "logger files"),
        ("analyse log.csv --report other.csv", "must end with .pdf"),
        ("analyse log.csv --save nowhere/s.fluxhop", "no such folder"),
        ("report log.csv", "not a fluxhop survey"),
        ("report missing.fluxhop", "cannot be opened"),
    ],
)
def test_a_slip_gets_a_message_and_changes_nothing(command, message, tmp_path, capsys):
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("log.csv", log(4, 60))]
