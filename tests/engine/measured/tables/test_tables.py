"""The table reader gives the same numbers however a file was saved, or else names the cause."""

import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest

from dynamics import InputError
from dynamics.measured.tables import reader as tables
from dynamics.measured.tables import sources
from dynamics.measured.tables.reader import read_table
from dynamics.measured.tables.timeline import timeline
from dynamics.measured.tables.units import split_heading
from tests.support import assert_close, real_file

VALUES = np.c_[np.arange(12) / 50, np.round(1500 * np.sin(np.arange(12)), 2), np.round(np.cos(np.arange(12)), 4)]


def written(separator=",", header="t,x,y", cell=str, end="\n"):
    rows = [separator.join(cell(x) for x in row) for row in VALUES.tolist()]
    return end.join([*([header.replace(",", separator)] if header else []), *rows, ""])


def comma(x):
    return str(x).replace(".", ",")


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def refusal(data, **options):
    with pytest.raises(InputError) as caught:
        table = read_table(data.encode() if isinstance(data, str) else data, **options)
        timeline(table, needed=table.names)
    return caught.value


FORMS = {
    "csv": written(),
    "tsv": written("\t"),
    "spaces": written("   "),
    "padded": written(" , "),
    "windows": written(end="\r\n"),
    "old mac": written(end="\r"),
    "semicolons and decimal commas": written(";", cell=comma),
    "spaces and decimal commas": written(" ", cell=comma),
    "quoted decimal commas": written(cell=lambda x: f'"{comma(x)}"'),
    "thousands": written("\t", cell=lambda x: f"{x:,}"),
    "German thousands": written(";", cell=lambda x: f"{x:,}".translate(str.maketrans(",.", ".,"))),
    "exponents": written(cell=lambda x: f"{x:.8E}"),
    "typographic minus": written(cell=lambda x: str(x).replace("-", "−")),
    "Tracker": "mass A\n" + written("\t"),
    "titles with numbers": "Run 3, 2024\nrate,50\n1,2\n\n" + written(),
    "Excel's hint": "sep=;\n" + written(";"),
    "commented header": "# made by a logger\n# " + written(" "),
    "blank rows": written(end="\n\n,,\n"),
    "trailing separators": written(end=",\n"),
    "footer": written() + "\nMean,1,2\nEnd of data\n",
    "comments": written(end="\n# marker, 1, 2\n"),
    "cut off": written() + "0.24,13",
    "text column": written(end=",on\n"),
    "UTF-8 with BOM": written().encode("utf-8-sig"),
    "UTF-16": written("\t").encode("utf-16"),
    "UTF-16 without BOM": written().encode("utf-16-be"),
    "xlsx": workbook(notes=[["About"]], data=[["My run"], [], ["t", "x", "y"], *VALUES.tolist()]),
    "xlsx of unsplit lines": workbook(data=[[line] for line in written().splitlines()]),
}


@pytest.fixture(params=[tables._BLOCK, 60], ids=["small", "large"])
def either_parser(request, monkeypatch):
    """With short blocks, a small file is read as a large one is."""
    monkeypatch.setattr(tables, "_BLOCK", request.param)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form, either_parser):
    table = read_table(data.encode() if isinstance(data := FORMS[form], str) else data)
    assert table.names == ("t", "x", "y") and not table.faults
    assert_close(table.values, VALUES)


@pytest.mark.parametrize(
    ("data", "names", "units"),
    [
        (
            written(header='"Time (s)","Gyroscope x (rad/s)","a (m/s^2)"').encode(),
            "Time|Gyroscope x|a",
            "s|rad/s|m/s^2",
        ),
        (written(header="时间（秒）,角度/度,力矩(N·m)").encode("gbk"), "时间|角度|力矩", "s|deg|N*m"),
        (written(";", "Zeit [s],Winkel [°],Höhe in cm").encode("cp1252"), "Zeit|Winkel|Höhe", "s|deg|cm"),
        (written(header="t,x,x\ns,mm,px").encode(), "t|x|x #3", "s|mm|px"),
        (written(" ", "t (s),x (m),y (m)").encode(), "t|x|y", "s|m|m"),
        (written(header="").encode(), "#1|#2|#3", "||"),
        (("A pendulum on a string\n" + written(" ", "")).encode(), "#1|#2|#3", "||"),
    ],
)
def test_headings_give_names_and_units(data, names, units):
    table = read_table(data)
    assert ("|".join(table.names), "|".join(table.units)) == (names, units)
    assert_close(table.values, VALUES)


def test_an_axis_or_an_index_is_not_a_unit():
    for heading in ("pos_n", "q[2]", "motor_m1", "z_min", "θ"):
        assert split_heading(heading) == (heading, "")


def test_columns_convert_to_si_and_the_user_has_the_last_word():
    table = read_table(written(header="t,angle (deg),x (px)").encode())
    assert_close(table.column("Angle", "angle"), np.radians(VALUES[:, 1]))
    assert_close(table.column(1, "angle", "rad"), VALUES[:, 1])
    with pytest.raises(InputError, match="'px' is not a unit of length"):
        table.column("x", "length")
    assert read_table(b"t;x\n1;1,234\n2;2,345\n", decimal=",").values[0, 1] == 1.234
    assert read_table(b"t;x\n1;1,234\n2;2,345\n", decimal=".").values[0, 1] == 1234
    assert read_table(workbook(a=[[1, 2]], b=[[3, 4]]), sheet="b").values.tolist() == [[3, 4]]


@pytest.mark.parametrize(
    ("data", "code", "line"),
    [
        (b"", "file_empty", None),
        ("t,x\n", "table_no_numbers", None),
        (bytes(range(256)) * 9, "table_binary", None),
        (b"PK\x03\x04 and then nothing", "workbook_bad", None),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "workbook_bad", None),
        ("t;x\n1;1,234\n2;2,345\n", "table_decimal", 2),
        (written(cell=comma), "table_ragged", 2),
        (written().replace("0.1,", "0.1,7,"), "table_ragged", 7),
        (written(" ").replace("0.1 ", ""), "table_ragged", 7),
        (written().replace("0.1,", "about 0.1,"), "table_cell", 7),
        (written().replace("0.1,", "inf,"), "table_cell", 7),
        (written(";", cell=comma).replace("0,1;", "0.1;"), "table_cell", 7),
        (written(cell="{} s".format), "table_cell", 2),
        (written(end="°\n"), "table_cell", 2),
        (written() + written(), "time_backwards", 15),
        ("t,x\n1,1\n1,2\n", "time_still", None),
        (b"\xa3\x95\x80\x80Y" + bytes(99), "format_ardupilot", None),
        ("%PDF-1.7\n1 0 obj\n", "format_picture", None),
        ('<?xml version="1.0"?>\n<robot name="r"/>', "format_urdf", None),
        ("t,x\n" + "".join(f"{i},{i % 7}\n" for i in range(5000)), "question", None),
        ("a,b\n3,1\n1,2\n2,0\n", "time_missing", None),
        ("frame,x\n1,3\n2,1\n3,2\n", "question", None),
        ("t,x\n0,3\n500,1\n1000,2\n", "question", None),
    ],
)
def test_a_refusal_names_the_cause_and_the_line(data, code, line, either_parser):
    error = refusal(data)
    assert (error.code, error.details.get("line")) == (code, line)


def test_a_bad_cell_matters_only_in_a_column_that_is_used():
    table = read_table(written().replace("0.5403", "#DIV/0!").encode())
    assert_close(timeline(table, needed=["x"]).t, VALUES[:, 0])
    with pytest.raises(InputError, match="line 3, column y"):
        table.column("y")


def test_limits_refuse_before_any_row_is_read(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(sources.MAX_BYTES + 1)
    assert refusal(tmp_path / "big.csv").code == "file_too_large"
    assert refusal(tmp_path / "absent.csv").code == refusal(tmp_path).code == refusal(None).code == "file_unreadable"
    assert refusal(("1," * 1001 + "\n") * 3).code == "table_too_wide"
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", bytes(sources.MAX_WORKBOOK_BYTES + 1))
    assert refusal(packed.getvalue()).code == "workbook_too_large"
    monkeypatch.setattr(tables, "MAX_ROWS", 1000)
    assert refusal("1,2\n" * 2000, progress=pytest.fail).code == "table_too_long"


def test_blocks_join_up_and_report_progress(monkeypatch):
    monkeypatch.setattr(tables, "_BLOCK", 500)
    rows, shares = [f"{i / 100},{i if i != 3000 else ''}" for i in range(4000)], []
    table = read_table("\n".join(["t,x", *rows]).encode(), progress=shares.append)
    assert_close(table.column("x"), np.where(np.arange(4000) == 3000, np.nan, np.arange(4000)))
    assert table.lines.tolist() == list(range(2, 4002))
    assert shares == sorted(shares) and len(set(shares)) > 3 and shares[-1] == 1


T = np.arange(200) / 40


@pytest.mark.parametrize(
    ("heading", "stamps", "unit"),
    [
        ("t (ms)", T * 1e3, "ms"),
        ("millis", 7000 + T * 1e3, "ms"),
        ("time", T * 1e3, "ms"),
        ("timestamp", 1.5e9 + T * 1e6, "us"),
        ("time", 1.7e9 + T, "s"),
        ("time", 1.7e12 + T * 1e3, "ms"),
        ("%time", 1.7e18 + T * 1e9, "ns"),
        ("when", [f"2025-03-01T10:59:{50 + t:06.3f}Z" for t in T], "s"),
        ("clock", [f"10:{(58 + t) // 60:02.0f}:{(58 + t) % 60:06.3f}" for t in T], "s"),
    ],
)
def test_time_comes_out_in_seconds_from_zero(heading, stamps, unit):
    rows = [f"{i},{stamp},{np.sin(i)}" for i, stamp in enumerate(stamps)]
    clock = timeline(read_table("\n".join([f"frame,{heading},x", *rows]).encode()))
    assert clock.unit == unit
    assert_close(clock.t, T, 1e-6)


def clock_of(stamps, x=None):
    x = np.sin(np.arange(len(stamps))) if x is None else x
    return timeline(read_table("\n".join(["t,x", *map("{},{}".format, stamps, x)]).encode()), needed=["x"])


@pytest.mark.parametrize("rounded", [np.round(T + 0.013, 1), np.floor(T + 0.3), np.floor(T + 1.7e9 + 0.3)])
def test_times_rounded_until_they_repeat_are_restored(rounded):
    clock = clock_of(rounded)
    assert "spread" in clock.notes
    assert np.abs(clock.t - T).max() < 0.01


def test_rounded_times_keep_a_gap():
    true = np.r_[T, 9 + T]
    assert np.abs(clock_of(np.round(true, 1)).t - true).max() < 0.05


def test_rows_written_twice_or_backwards_or_blank():
    assert_close(clock_of(np.repeat(T, 2), np.repeat(T, 2)).t, T)
    assert clock_of(T[::-1]).rows[0] == len(T) - 1
    assert_close(clock_of(T[:4], [1, "", "n/a", 4]).t, T[[0, 3]])


@pytest.mark.parametrize("name", ["two_link_torques.csv", "single_swing_encoder.csv", "double_swing_encoder.csv"])
def test_real_files_agree_with_numpy(name):
    table = read_table(path := real_file(f"measured/{name}"))
    assert_close(table.values, np.loadtxt(path, delimiter=",", skiprows=1))
    assert_close(timeline(table).t, table.values[:, 0])


def test_a_real_file_without_a_header():
    table = read_table(path := real_file("measured/single_swing_video.txt"))
    assert_close(table.values, np.loadtxt(path))
    assert timeline(table).column == "#1"


SCRAPS = [bytes([byte]) for byte in b",;\t \n\r\"'.-e#:([\x00\xff"] + [b"nan", b"1e999", b"9" * 400, b"\n\n", b"t,x\n"]


def damaged(data, rng):
    for _ in range(rng.integers(1, 6)):
        at = rng.integers(len(data) + 1) if rng.random() < 0.7 else rng.integers(min(len(data), 40) + 1)
        data = data[:at] + SCRAPS[rng.integers(len(SCRAPS))] + data[at + rng.choice([0, 0, 1, 5, 60, 10**6]) :]
    return data


def test_both_parsers_read_a_damaged_file_alike(monkeypatch):
    def read(data, block):
        monkeypatch.setattr(tables, "_BLOCK", block)
        try:
            table = read_table(data)
        except InputError as error:
            return str(error)
        return str(table.values.tolist()), table.lines.tolist(), table.skipped, table.faults

    rng, forms = np.random.default_rng(1), [form.encode() for form in FORMS.values() if isinstance(form, str)]
    for _ in range(150):
        data = damaged(forms[rng.integers(len(forms))], rng)
        assert b'"' in data or read(data, 100) == read(data, 2**19)


@pytest.mark.filterwarnings("error")
def test_any_damage_gives_a_table_or_an_input_error():
    rng, forms, read = np.random.default_rng(0), list(FORMS.values()), 0
    for _ in range(600):
        form = forms[rng.integers(len(forms))]
        try:
            table = read_table(damaged(form.encode() if isinstance(form, str) else form, rng))
            clock = timeline(table, needed=table.names[:2])
        except InputError as error:
            assert error.code
            continue
        read += 1
        assert len(set(table.names)) == table.values.shape[1] and not np.isinf(table.values).any()
        assert clock.t[0] == 0 and (np.diff(clock.t) > 0).all()
    assert read > 100


@pytest.mark.parametrize(("name", "most"), [("MAX_ROWS", 50), ("MAX_CELLS", 100)])
def test_the_limits_are_exact(monkeypatch, name, most):
    monkeypatch.setattr(f"dynamics.measured.tables.reader.{name}", most)
    assert len(read_table(b"Title\nt,x\n" + b"1,2\n" * 50).values) == 50
    with pytest.raises(InputError, match="at most 50 rows"):
        read_table(b"t,x\n" + b"1,2\n" * 51)


def test_a_huge_line_is_refused_without_being_held():
    data = b"t,x\n" + b"1,2\n" * 5 + b"3," * 10_000_000
    tracemalloc.start()
    with pytest.raises(InputError, match="line 7 is longer"):
        read_table(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(data) / 5


def test_a_workbooks_pasted_decimal_commas_are_read_beside_its_true_numbers():
    rows = [["t", "x", "count"], [0.5, "0,25", "1,000"], [1.234, "1,234", "2,500"], [2.5, "-3,5", "12,000"]]
    assert_close(
        read_table(workbook(pasted=rows)).values, [[0.5, 0.25, 1000], [1.234, 1.234, 2500], [2.5, -3.5, 12000]]
    )


def test_a_workbooks_whole_numbers_are_read_beside_decimal_commas():
    rows = [["t", "x"], [0, "1,5"], ["0,5", 2], [1, "2,25"]]
    assert read_table(workbook(pasted=rows)).values.tolist() == [[0, 1.5], [0.5, 2], [1, 2.25]]
