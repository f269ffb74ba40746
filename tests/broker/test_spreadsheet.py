import pytest

from broker.spreadsheet import (
    MAX_FILE_BYTES,
    MAX_ROWS,
    UnreadableFileError,
    read_rows,
    read_text,
    write_csv,
)

COLUMNS = {"name": ["name", "guest name"], "size": ["size", "covers"], "notes": ["notes"]}
CLEAN = "name,size\nMuñoz,2\nChen,6\n"


def read(data):
    data = data.encode() if isinstance(data, str) else data
    return read_rows(read_text(data), COLUMNS, required=[["name"], ["size"]])


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Bookings, Friday\n\n" + CLEAN,
        " GUEST_NAME , Covers ,\n\nMuñoz , 2,\n,,\nChen,6,,\n",
        "name,size\nMuñoz,2\nname,size\nChen,6",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert [row.cells for row in read(saved)] == [
        {"name": "Muñoz", "size": "2", "notes": ""},
        {"name": "Chen", "size": "6", "notes": ""},
    ]


def test_a_name_in_another_script_does_not_garble_the_others():
    names = [row.cells["name"] for row in read(CLEAN + "邯秽决拌邯秽决拌,4\n")]
    assert names == ["Muñoz", "Chen", "邯秽决拌邯秽决拌"]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    rows = read('Title\nname,size,notes\nAda,2,"two\nlines"\n\nBo,3\n')
    assert [(row.number, row.cells["notes"]) for row in rows] == [(3, "two\nlines"), (5, "")]


def test_a_quote_left_open_spoils_only_its_own_row():
    rows = read('name,size\n"Ada,2\nBo,3\n"Cy",4\n')
    assert "quotation mark" in rows[0].fault
    assert [row.cells["name"] for row in rows[1:]] == ["Bo", "Cy"]


def test_a_row_shifted_by_a_stray_separator_is_not_trusted():
    assert "more cells" in read("name,size\nChen, Li,6\n")[0].fault


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "empty"),
        ("name,when\nAda,7", 'row 1 has no column "size" or "covers"'),
        ("Ada,2\nBo,3", "no header row"),
        ("name,size,Size\nAda,2,3", "two columns"),
        (b"PK\x03\x04rest", "save the sheet as CSV"),
        (b"x" * (MAX_FILE_BYTES + 1), "larger than 5 MB"),
        ("name,size\n" + "A,2\n" * (MAX_ROWS + 1), "more than 20,000 rows"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(saved, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(saved)


def test_written_text_never_runs_as_a_formula_and_numbers_stay_numbers():
    written = write_csv(["name", "late"], [["=1+1", -5], [" @SUM(A1)", None]])
    assert written.decode("utf-8-sig") == "name,late\r\n'=1+1,-5\r\n' @SUM(A1),\r\n"
