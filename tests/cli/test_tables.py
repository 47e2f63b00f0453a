"""CSV files as inputs."""

import numpy as np
import pytest

from tools import refusal, report

ROWS = [[[1.5, 2.25, -3]], [[1234.5, 0.5, 6]]]


@pytest.fixture
def table(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2.25,-3\n1234.5,0.5,6",
        "\ufeffa,b,c\r\n1.5,2.25,-3\r\n\r\n1234.5,0.5,6\r\n,,\r\n",
        "a,b,c,\r1.5, 2.25, -3,\r1.2345e3, 5E-1, +6,\r",
        'a;b;c\n1,5;2,25;\u22123\n"1234,5";0,5;6\n',
        '"a, or not","b ""2""",c\n"1,5","2,25",-3\n"1234,5","0,5",6\n',
        "sep=;\na\tx;b;c\n1.5;2.25;-3\n1234.5;0.5;6\n",
        "Run 7; by the lab\nRate\t100\n\na\tb\tc\nm/s\tm/s2\tV\n1.5\t2.25\t-3\n1234.5\t0.5\t6\n",
        "# a b c\n1.5e+00   2.25e+00 -3.0e+00\n1.2345e+03 5.0e-01 6.0e+00\n",
        ",0,1,2\n0,1.5,2.25,-3\n1,1234.5,0.5,6\n",
        'name,a,b,,c,Label\n"two\nlines",1.5,2.25,,-3,1\nx7,1234.5,0.5,,6,0\n',
        "0,1,2,label\n1.5,2.25,-3,cat\n1234.5,0.5,6,dog\n",
        "```csv\na,b,c\n1.5,2.25,-3\n1234.5,0.5,6\n```\n",
        "1.5\n2.25\n-3\n1234.5\n0.5\n6\n",
    ],
)
def test_every_spelling_gives_the_same_samples(heard, table, text):
    assert heard("f32[1,3]", table(text))[0].tolist() == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\nn/a,2,3\n4,5,6\n", ":2: 'n/a' in column 1"),
        ("a,b,c\n#N/A,2,3\n4,5,6\n", ":2: '#N/A' in column 1"),
        ("a\n#N/A\n1\n2\n3\n", ":2: '#N/A' in column 1"),
        ("a,b,c\n1,,3\n4,5,6\n", ":2: column 2 is empty"),
        ("a,b,c\n1,2,\n4,5,\n", ":2: column 3 is empty"),
        ("a,b,c\n1,2,(3)\n4,5,(6)\n", "'(3)' in column 3"),
        ("a;b;c\n1,234;2;3\n", "'1,234' in column 1"),
        ("a;b;c\n1,5;2.5;3\n", "'1,5' in column 1"),
        ("a;b;c\n1.234,5;2,5;3\n", "'1.234,5' in column 1"),
        ("0,1,2\n3.5,4,5\n", "may be headings or data"),
        ("a,b,c\n", "no rows of numbers"),
        ("", "no rows of numbers"),
        ('a,"b\n1,2,3\n', "never closed"),
        ("1,2\n3,4\n5,6\n", "3 rows of 2 numbers"),
        ("1,2,3\n".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_doubtful_tables_are_refused(heard, table, text, cause):
    assert cause in refusal(heard("f32[1,3]", table(text))[1])


def test_columns_are_chosen_by_heading_or_number(heard, table):
    path = table("time,C,a,b\n2026-01-01,-3,1.5,2.25\n2026-01-02,6,1234.5,0.5\n", "LOG.CSV")
    assert "--columns" in refusal(heard("f32[1,3]", path)[1])
    assert heard("f32[1,3]", path, "--columns", "a,b,c")[0].tolist() == ROWS
    assert heard("f32[1,3]", path, "--columns", "3-4,2")[0].tolist() == ROWS
    assert "no column 'd'" in refusal(heard("f32[1,3]", path, "--columns", "a,b,d")[1])


def test_what_is_passed_over_or_assumed_gets_a_note(heard, table):
    notes = heard("f32[1,2]", table("b,a\n1,2\n,\n3,4\n"))[1].stderr
    assert "as they stand (b, a)" in notes and "before line 4" in notes
    assert "counts as data" in heard("f32[1,2]", table("name,450,550\nx,1,2\n"))[1].stderr


def test_rows_are_time_steps_in_either_layout(heard, table):
    steps = np.arange(1, 13).reshape(6, 2)
    path = table("\n".join(f"{x},{y}" for x, y in steps))
    assert heard("f32[1,3,2]", path)[0].tolist() == steps.reshape(2, 1, 3, 2).tolist()
    values, process = heard("f32[1,2,3]", path)
    assert values.tolist() == steps.reshape(2, 1, 3, 2).swapaxes(2, 3).tolist()
    assert "channels first" in process.stderr
    assert heard("f32[1,2,4]", path, "--stream", 2)[0].tolist() == steps.T[None].tolist()


def test_a_column_of_labels_gives_the_accuracy(tine, graph_file, table):
    model = graph_file("input x: f32[1,3]\noutput y = x\n")
    data = table("a,b,c,class\n9,1,1,0\n1,9,1,1\n1,9,1,2\n1,1,9,2\n")
    assert (
        report(tine("verify", model, "-i", data, "--target", "portable", "--json"))["top1"]["after"] == 0.75
    )
