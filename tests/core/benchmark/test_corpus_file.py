import openpyxl
import pandas as pd
import pytest

from app.core.benchmark.corpus import CHANGING_SIGN, LOW, NORMAL
from app.core.benchmark.corpus_file import read_corpus
from app.core.errors import InputError


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "logs").mkdir()
    times = pd.date_range("2026-01-20", periods=12, freq="10min", name="time")
    for name in ("küche.csv", "logs/b.csv"):
        pd.DataFrame({"t_in": 20.0, "t_out": 5.0, "q": [None, *range(20, 31)]}, times).to_csv(tmp_path / name)
    return tmp_path


def read(folder, text, encoding="utf-8"):
    (folder / "corpus.csv").write_bytes(text.encode(encoding))
    return read_corpus(folder)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file,u_design,temperatures\nküche.csv,0.25,surface\nlogs/b.csv,,\n", "utf-8"),
        ("sep=;\r\nFile;U design;Temperatures\r\nküche.csv;0,25;Surface\r\nlogs\\b.csv;;\r\n;;\r\n", "cp1252"),
        ("FILE\tU_design [W/m²K]\ttemperatures\n küche.csv \t0,250\tsurface\n\nlogs/b.csv\n", "utf-16"),
        (
            'My walls,,\n\ntemperatures, file, u-design\nsurface, "küche.csv","0,25"\n# old\n,logs/b.csv,n/a',
            "utf-8-sig",
        ),
    ],
)
def test_a_listing_reads_the_same_however_it_was_saved(folder, text, encoding):
    corpus = read(folder, text, encoding)
    found = [(site.name, site.u_design, site.record.temperatures, len(site.record)) for site in corpus.sites.values()]
    assert found == [("küche", 0.25, "surface", 11), ("logs_b", None, "air", 11)]
    assert not corpus.unreadable


def test_only_the_file_column_is_needed_and_a_workbook_will_do(folder):
    book = openpyxl.Workbook()
    book.active.append(["file"])
    book.active.append(["küche.csv"])
    book.save(folder / "walls.xlsx")
    assert list(read_corpus(folder / "walls.xlsx").sites) == list(read(folder, "file\nküche.csv").sites) == ["küche"]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("gone.csv,,", "no such file"),
        ("corpus.csv,,", "no time column"),
        ("logs/b.csv,0,25,air", "more cells than the header"),
        ("logs/b.csv,low,", "must be a number"),
        ("logs/b.csv,-1,", "u_design"),
        ("logs/b.csv,,wall", "'air' or 'surface'"),
        (",1,", "names no file"),
        ("küche.csv,,", "line 2 has the same name"),
    ],
)
def test_a_bad_row_is_set_aside_with_its_line(folder, row, reason):
    corpus = read(folder, f"file,u_design,temperatures\nküche.csv,,\n{row}\n")
    (message,) = corpus.unreadable.values()
    assert list(corpus.sites) == ["küche"]
    assert "line 3" in message and reason in message


def test_the_readers_question_is_answered_in_a_column(folder):
    (folder / "us.csv").write_text("time,t_in,t_out,q\n01/02/2026 10:00,20,5,9\n01/02/2026 10:10,20,5,9\n")
    assert "column headed 'date_order'" in read(folder, "file\nküche.csv\nus.csv").unreadable["us"]
    assert read(folder, "file,date_order\nus.csv,mdy").sites["us"].record.start.month == 1


@pytest.mark.parametrize(
    ("text", "reason"), [("", "headed 'file'"), ("name\na", "headed 'file'"), ("file", "no record")]
)
def test_a_listing_without_records_is_refused(folder, text, reason):
    with pytest.raises(InputError, match=reason):
        read(folder, text)


def test_the_strata_and_cases_of_the_measured_records(shared):
    sites = read_corpus(shared / "records").sites
    strata = [sites[name].stratum for name in ("zg_lab_s1_summer", "zg_lab_s1_transition", "zg_field_palovec")]
    assert strata == [NORMAL, LOW, CHANGING_SIGN]
    assert len({site.lstm_case for site in sites.values()} - {None}) == 10
