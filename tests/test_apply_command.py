import shutil
from functools import partial

import pandas as pd
import pytest
from click.testing import CliRunner

from lib.launch import main
from tests.export.test_model_file import STORED


@pytest.fixture
def apply(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "svm_rbf.json", "model.json")
    shutil.copy(STORED / "rows.csv", "rows.csv")
    return lambda line: CliRunner().invoke(main, ["apply", *line.split()], catch_exceptions=False)


@pytest.mark.parametrize(
    ("name", "read"), [("out.csv", pd.read_csv), ("out.XLSX", partial(pd.read_excel, engine="openpyxl"))]
)
def test_every_row_is_written_with_its_answer(apply, name, read):
    done = apply(f"model.json rows.csv -o {name}")
    expected, rows = pd.read_csv(STORED / "answers" / "svm_rbf.csv"), pd.read_csv("rows.csv")
    pd.testing.assert_frame_equal(read(name)[expected.columns], expected)
    assert read(name)["customer_id"].tolist() == rows["customer_id"].tolist()
    assert (done.exit_code, done.stderr) == (0, "")
    assert f"Accuracy: {(expected['predicted'] == rows['grade']).mean():.3f}" in done.stdout


def test_a_column_is_matched_by_hand(apply):
    pd.read_csv("rows.csv").rename(columns={"spend": "outlay"}).to_csv("rows.csv", index=False, sep=";", decimal=",")
    assert "the model needs: spend" in apply("model.json rows.csv -o out.csv").stderr
    assert apply("model.json rows.csv -o out.csv --match spend outlay").exit_code == 0
    assert pd.read_csv("out.csv")["P(a)"].tolist() == pd.read_csv(STORED / "answers" / "svm_rbf.csv")["P(a)"].tolist()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rows.csv rows.csv -o out.csv", "not a Fitscope model"),
        ("model.json absent.csv -o out.csv", "does not exist"),
        ("model.json rows.csv -o out.txt", ".csv or .xlsx"),
        ("model.json rows.csv -o absent/out.csv", "no folder"),
        ("model.json rows.csv -o rows.csv", "overwrite"),
        ("model.json rows.csv -o out.csv --match spend absent", "no column “absent”"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(apply, tmp_path, line, message):
    done = apply(line)
    assert done.exit_code and message in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "rows.csv"]


def test_a_failure_in_writing_leaves_the_old_file(apply, tmp_path, monkeypatch):
    def parts(frame):
        yield b"half"
        raise OSError("No space left on device")

    monkeypatch.setattr("lib.export.spreadsheets.csv_parts", parts)
    (tmp_path / "out.csv").write_text("old")
    done = apply("model.json rows.csv -o out.csv")
    assert (done.exit_code, "No space left" in done.stderr) == (1, True)
    assert ((tmp_path / "out.csv").read_text(), len(list(tmp_path.iterdir()))) == ("old", 3)
