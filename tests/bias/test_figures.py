import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.bias.outside_figures import read_figures

CENSUS = "Year,Job,Total,Women\n1950,nurse,7,0.98\n2015,nurse,9,0.9\n2015,cook,4,0.4\n"


@pytest.fixture
def read(tmp_path):
    def run(text, *choices):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return read_figures(tmp_path / "table.csv", ["nurse", "police_officer", "cook"], *choices)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "nurse,0.9\npolice_officer,0.125\n",
        ",job,share\n0,nurse,0.9\n1,police officer,0.125\n",
        '"share"\n"nurse"\t0.9\n"police officer"\t0.125\n',
        "share\tjob\n.9\tNurse\n1.25e-1\tPolice officer\nn/a\tcook\n",
        "\ufeffCensus 2015;\r\n;\r\njob;share\r\nnurse;0,9\r\npolice officer;0,125\r\ncook;\r\n",
        'job,share\nnurse,90%\npolice officer,"12.5 %"\nTotal,see note\n',
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text).values == pytest.approx({"nurse": 0.9, "police_officer": 0.125})


def test_a_column_and_rows_can_be_chosen(read):
    assert read(CENSUS, "women", ["year=2015"]) == ("Women", {"nurse": 0.9, "cook": 0.4})


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        (CENSUS, [], "several columns of numbers: Year, Total, Women"),
        (CENSUS, ["Women"], "line 3: 'nurse' has a second figure.*`where`"),
        (CENSUS, ["Woman"], "Did you mean 'Women'"),
        (CENSUS, ["Women", ["Year=1900"]], "No row"),
        (
            'job,pay\nnurse,"1,234"\ncook,900\n',
            [],
            "line 2: '1,234' could have thousands or decimals",
        ),
        ("job,pay\ncook,900\nnurse,1,234\n", ["pay"], "line 3: the row has 3 cells"),
        ("job,pay\njudge,1\n", [], "holds any of the spec's words"),
        ("", [], "holds any of the spec's words"),
        ("job,pay\nnurse,low\n", [], "no column of plain numbers"),
    ],
)
def test_a_table_in_doubt_names_the_cause(read, text, choices, message):
    with pytest.raises(DataError, match=message):
        read(text, *choices)


@pytest.mark.parametrize(
    ("piece", "times", "message"),
    [
        ("\n", 1_000_001, "1,000,000 lines"),
        ("x" * 999 + "\n", 20_001, "20,000,000 characters"),
    ],
    ids=["lines", "characters"],
)
def test_a_huge_table_is_refused(read, piece, times, message):
    with pytest.raises(DataError, match=message):
        read("nurse,1\n" + piece * times)
