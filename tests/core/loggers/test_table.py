import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from app.core.errors import InputError
from app.core.loggers import sources
from app.core.loggers.merging import build_record
from app.core.loggers.sources import Question, load_source
from app.core.loggers.stamps import moment
from app.core.loggers.table import read_table


def lines_of(frame, **options):
    return frame.to_csv(lineterminator="\n", **options).splitlines(keepends=True)


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%S",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M:%S",
        "%d.%m.%Y %H.%M.%S",
        "%d.%m.%Y, %H:%M",
        "%m/%d/%y %I:%M:%S %p",
        "%d/%m/%y %I:%M%p",
        "%y.%m.%d %H:%M:%S",
        "%m-%d-%Y %H:%M:%S:000",
        "%Y-%m-%d %H:%M:%S,000",
        "%d-%b-%y %H:%M",
        "%d-%b-%Y %H:%M",
        "%A, %B %d, %Y %I:%M %p",
        "%a %b %d %H:%M:%S CET %Y",
        "%H:%M:%S %d/%m/%Y",
        "%Y%m%d%H%M",
        "%Y%m%dT%H%M%S",
        "%Y-%m-%d_%H-%M-%S",
        "%Y年%m月%d日 %H:%M",
        "%d/%m/%Y %I:%M:%S",
    ],
)
@pytest.mark.parametrize("start", ["2024-02-05 09:00", "2023-12-31 15:00"])
def test_date_spellings(log, saved, assert_holds, spelling, start):
    assert_holds(build_record([saved(log(start).to_csv(date_format=spelling))]), log(start))


def split_time(frame, date, clock, **options):
    parts = {"Date": frame.index.strftime(date), "Time": frame.index.strftime(clock)}
    return frame.assign(**parts)[["Date", "Time", *frame]].to_csv(index=False, **options)


def counted(frame, counts, name="time"):
    return frame.set_axis(pd.Index(counts, name=name)).to_csv()


def campbell(frame):
    rows = frame.assign(n=range(len(frame)), std=0.1, sun=80.0, dew=3.0)[
        ["n", "q", "std", "sun", "dew", "t_in", "t_out"]
    ]
    return (
        '"TOA5","Site","CR300","1","OS","CPU:x","2","Min10"\n'
        '"TIMESTAMP","RECORD","HFP_Avg","HFP_Std","SW_IN_Avg","DewPt_out","T_in_Avg","T_out_Avg"\n'
        '"TS","RN","W m-2","W m-2","W m-2","degC","degC","degC"\n"","","Avg","Std","Avg","Avg","Avg","Avg"\n'
    ) + rows.to_csv(header=False, quoting=2)


def workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name)
    return content.getvalue()


SAVED_AS = {
    "semicolons and decimal commas": lambda f: f.to_csv(sep=";", decimal=",", float_format="%.3f"),
    "quoted decimal commas": lambda f: f.to_csv(decimal=",", float_format="%.3f"),
    "tabs in UTF-16": lambda f: f.to_csv(sep="\t").encode("utf-16"),
    "Windows text": lambda f: f.add_suffix(" °C").rename(columns={"q °C": "q W/m²"}).to_csv().encode("cp1252"),
    "spaces": lambda f: f.to_csv().replace(",", "   "),
    "old Mac line ends": lambda f: f.to_csv(lineterminator="\r"),
    "doubled line ends": lambda f: f.to_csv(lineterminator="\r\r\n"),
    "long preamble": lambda f: "Setting,1,2,3\n" * 300 + f.to_csv(),
    "preamble with a time and an open quote": lambda f: (
        'Note: "wall\nStart,2020-01-01 10:00,5\n2020-01-01 10:00,1\n' + f.to_csv()
    ),
    "Campbell": campbell,
    "date and time apart": lambda f: split_time(f, "%d/%m/%Y", "%H:%M"),
    "date apart with 00:00": lambda f: split_time(f, "%Y-%m-%d 00:00:00", "%H:%M:%S"),
    "Czech AM and PM": lambda f: split_time(f, "%m.%d.%y", "%I:%M:%S %p").replace("AM", "dop.").replace("PM", "odp."),
    "AM and PM apart": lambda f: split_time(f, "%m/%d/%Y", "%I:%M %p").replace(" ", ",").replace("Time", "Time,Half"),
    "midnight as 24:00": lambda f: f.to_csv().replace("02-06 00:00", "02-05 24:00"),
    "midnight as a date": lambda f: f.to_csv().replace(" 00:00:00", ""),
    "spreadsheet days": lambda f: counted(f, ((f.index - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)).round(5)),
    "newest first": lambda f: f[::-1],
    "shuffled": lambda f: f.sample(frac=1, random_state=0),
    "events and a footer": lambda f: "".join(
        [*lines_of(f)[:3], "2024-02-05 12:13:00, , ,\n", "Host connected\n", *lines_of(f)[3:], "Mean,20,4,24\n"]
    ),
    "ragged": lambda f: "".join([lines_of(f)[0], lines_of(f)[1].strip() + ",0400\n", *lines_of(f)[2:]]),
    "open quote in a row": lambda f: "".join([*lines_of(f)[:5], lines_of(f)[5].strip() + ',"door\n', *lines_of(f)[6:]]),
    "NULs after a crash": lambda f: "".join([*lines_of(f)[:9], lines_of(f)[9][:-4], "\0" * 900, *lines_of(f)[9:]]),
    "half-written stamp": lambda f: f.to_csv() + "2024-02-07 12",
    "units in cells": lambda f: f.assign(t_in=f.t_in.map("{} °C".format), t_out=(f.t_out + 273.15).map("{} K".format)),
    "unit in a sentence": lambda f: (
        "All temperatures are in Fahrenheit.\n" + f.assign(t_in=f.t_in * 1.8 + 32, t_out=f.t_out * 1.8 + 32).to_csv()
    ),
    "groups over names": lambda f: ",Indoor,Outdoor,Wall\n" + f.set_axis(["Temp", "Temp", "Flux"], axis=1).to_csv(),
    "workbook": lambda f: workbook(Events=f[:3], Data=f),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_they_are_saved(log, saved, assert_holds, way):
    assert_holds(build_record([saved(SAVED_AS[way](log()))]), log())


@pytest.mark.parametrize("unit", ["s", "ms"])
def test_unix_time_is_utc(log, saved, assert_holds, unit):
    text = counted(log(), log().index.as_unit(unit).astype("int64"), name="")
    assert_holds(build_record([saved(text)]), log().tz_localize("UTC"))


@pytest.mark.parametrize(
    "marker", ["NAN", "", " ", "7999", "-7999", "-6999", "-999", "-9999", "-888.88", "+9.9E+37", "BURNOUT"]
)
def test_missing_markers(saved, marker):
    rows = [f"2024-01-20 10:0{minute},{value},5\n" for minute, value in enumerate(["1.5", marker, "2.5"])]
    table = read_table(saved("time,a,b\n" + "".join(rows)))
    assert (len(table.times), table.channels[0].mean) == (3, 2)


def test_every_skipped_row_and_cell_is_noted(log, saved):
    lines = lines_of(log())
    lines[4], lines[6] = "2024-02-31 12:30:00,1,2,3\n", lines[6].rsplit(",", 1)[0] + ",#DIV/0!\n"
    notes = " ".join(build_record([saved("".join(lines))]).notes)
    assert "skipped: line 5." in notes
    assert "not numbers were left out: line 7." in notes


def test_unit_in_a_column_of_its_own(saved):
    table = read_table(saved("Date/Time,Unit,Value\n2024-01-20 10:00,F,68\n2024-01-20 10:05,F,69\n"))
    assert [(channel.name, channel.unit) for channel in table.channels] == [("Value", "°F")]


def test_two_date_orders_are_a_question(log, saved, assert_holds):
    text = log(hours=6).to_csv(date_format="%d/%m/%Y %H:%M")
    with pytest.raises(Question, match="more than one order") as asked:
        read_table(saved(text))
    assert re.search(r"--date-order.*05 February.*02 May", asked.value.with_usage)
    answered = asked.value.source.choosing(**{asked.value.choice: asked.value.options[0][0]})
    assert_holds(build_record([answered]), log(hours=6))


def test_a_wrong_date_order_is_refused_and_drops_no_rows(log, saved):
    with pytest.raises(InputError, match="do not exist when read month first"):
        read_table(saved(log("2024-02-12").to_csv(date_format="%d/%m/%Y %H:%M"), date_order="mdy"))


def test_a_spreadsheet_exchanged_day_and_month_up_to_the_12th(log, saved, assert_holds):
    frame = log("2024-02-11", hours=96)
    stamps = [f"{time:%Y-%d-%m %H:%M}" if time.day <= 12 else f"{time:%d/%m/%Y %H:%M}" for time in frame.index]
    assert_holds(build_record([saved(counted(frame, stamps))]), frame)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("Time (s)", [600 * n for n in range(288)]),
        ("Elapsed hours", [round(n / 6, 4) for n in range(288)]),
        ("", [f"{n // 6:02}:{n % 6}0:00" for n in range(288)]),
        ("Time", [f"{(n // 6 + 12) % 24}:{n % 6}0" for n in range(288)]),
    ],
)
def test_elapsed_time_needs_a_start(log, saved, assert_holds, name, counts):
    with pytest.raises(Question) as asked:
        read_table(saved(counted(log(), counts, name)))
    assert "--start" in asked.value.with_usage
    assert_holds(build_record([saved(counted(log(), counts, name), start="2024-02-05 12:00")]), log())


def test_two_sheets_of_readings_are_a_question(log, saved, assert_holds):
    content = workbook(North=log(hours=9, seed=1), South=log(hours=9))
    with pytest.raises(Question) as asked:
        read_table(saved(content))
    assert "--sheet: North; South" in asked.value.with_usage
    assert_holds(build_record([saved(content, sheet="South")]), log(hours=9))


def zipped(**parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


REFUSED = {
    "is empty": lambda f: " \n",
    "is binary": lambda f: bytes(range(128)) * 20,
    "cannot be read as a workbook": lambda f: zipped(letter="Dear sir"),
    "reaches to cell XFD1048576": lambda f: zipped(sheet='<dimension ref="A1:XFD1048576"/>'),
    "the limits are 1000 columns": lambda f: "2024-01-20 10:00" + ",1" * 1000,
    "no time column": lambda f: f.to_csv(index=False),
    "holds no readings": lambda f: "Date Time;Temp;End\n19.03.2025 15:20:57;;Logged\n",
    "No heat flux column": lambda f: f[["t_in", "t_out"]],
    "commas both separate": lambda f: f.to_csv().replace(".", ","),
    "line 101: a second table": lambda f: f[:99].to_csv() + f[99:][["q", "t_in", "t_out"]].to_csv(),
    "second time column": lambda f: f.assign(other=f.index + pd.Timedelta(hours=3), probe=1.5),
    "stray quotation mark": lambda f: f[:50].to_csv() + '1,2",3,"4\n' + f[50:].to_csv(header=False),
    "rows cannot be split": lambda f: f[:50].to_csv() + ('1,2",3,"4\n' + f[50:60].to_csv(header=False) + '5","6"7"\n'),
    "Save it again as xlsx": lambda f: zipped(sheet="rows")[:30] + zipped(sheet="rows")[33:],
    "share each time": lambda f: f.to_csv(date_format="%Y-%m-%d"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_input_names_its_cause(log, saved, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        build_record([saved(REFUSED[cause](log()))])
    assert "log.csv" in str(refusal.value)


def test_a_row_in_a_zone_that_does_not_exist_is_skipped(log, saved):
    text = log().to_csv(date_format="%Y-%m-%d %H:%M+01:00").replace("+01:00", "+25:00", 1)
    assert "no time that can be read were skipped: line 2" in " ".join(build_record([saved(text)]).notes)


def test_files_that_cannot_be_loaded(tmp_path):
    with (tmp_path / "vast.csv").open("wb") as file:
        file.truncate(sources.MAX_BYTES + 1)
    for name, cause in (("vast.csv", "limit is 250 MB"), ("absent.csv", "no such file"), ("", "is a folder")):
        with pytest.raises(InputError, match=cause):
            load_source(tmp_path / name)


def test_parsing_is_shared_between_choices_of_column(log, saved):
    assert read_table(saved(log(), q="q")) is read_table(saved(log(), q="t_in", offset=1))


@pytest.mark.filterwarnings("error")
def test_damage_gives_a_record_or_a_message(log, saved):
    random, outcomes = np.random.default_rng(0), set()
    for _ in range(120):
        content = bytearray(log(hours=4).to_csv().encode())
        for at in random.integers(len(content), size=random.integers(1, 30)):
            content[at] = random.choice(list(b'0129,;:-. "\n\0e'))
        try:
            outcomes.add(len(build_record([saved(bytes(content[: random.integers(60, 2000)]))])) > 0)
        except InputError:
            outcomes.add("message")
    assert outcomes == {True, "message"}


def test_real_exports(shared):
    for right in json.loads((shared / "loggers/expected.json").read_text(encoding="utf-8")):
        source = load_source(shared / "loggers" / right["file"])
        if right["outcome"] == "refuse":
            with pytest.raises(InputError):
                read_table(source)
            continue
        table = read_table(source)
        assert (len(table.times), moment(table.times[0]).isoformat()[:19]) == (right["rows"], right["first"][:19])
        for channel in right["channels"]:
            assert pytest.approx(channel["mean"], rel=1e-4, abs=1e-4) in [found.mean for found in table.channels]
