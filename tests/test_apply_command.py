import os
import shutil
import signal
import tempfile
from functools import partial

import pandas as pd
import pytest
import xlsxwriter
from click.testing import CliRunner

from lib import run, save_model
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


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    """The system's folder for temporary files."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_a_disk_that_fills_up_under_a_workbook_gets_a_message(apply, tmp_path, scratch, monkeypatch):
    def full(*_arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr(xlsxwriter.packager.Packager, "_write_workbook_file", full)
    done = apply("model.json rows.csv -o out.xlsx")
    assert (done.exit_code, done.stderr) == (1, "Error: No space left on device\n")
    assert (len(list(tmp_path.iterdir())), list(scratch.iterdir())) == (2, [])


@pytest.mark.parametrize(("name", "step"), [("out.csv", "_csv_cells"), ("out.xlsx", "_write")])
def test_being_ended_leaves_no_file_behind(apply, tmp_path, scratch, monkeypatch, name, step):
    def end(*_arguments):
        assert callable(signal.getsignal(signal.SIGTERM))  # Or else the signal would end the tests.
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(f"lib.export.spreadsheets.{step}", end)
    assert apply(f"model.json rows.csv -o {name}").exit_code == 128 + signal.SIGTERM
    assert (len(list(tmp_path.iterdir())), list(scratch.iterdir())) == (2, [])
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize("name", ["private.csv", "link.csv"])
def test_a_private_output_stays_private(apply, tmp_path, name):
    (private := tmp_path / "private.csv").touch(0o600)
    (tmp_path / "link.csv").symlink_to(private)
    apply(f"model.json rows.csv -o {name}")
    assert (private.stat().st_mode & 0o777, "predicted" in pd.read_csv(private)) == (0o600, True)


def test_a_console_need_not_know_the_letters_of_a_name(apply, tmp_path):
    (tmp_path / "model.json").write_bytes(
        save_model(run("/kmeans?n_clusters=2", pd.DataFrame({"金额": [1.5, 2, 8, 9]})))
    )
    (tmp_path / "rows.csv").write_text("金额\n100\n", encoding="utf-8")
    done = CliRunner(charset="cp1252").invoke(main, ["apply", "model.json", "rows.csv", "-o", "out.csv"])
    assert (done.exit_code, "Outside the range of the training rows: “??”" in done.stdout) == (0, True)


def test_the_encoding_can_be_chosen(apply):
    pd.read_csv("rows.csv").assign(secret="Žůž").to_csv("rows.csv", index=False, encoding="cp852")
    assert apply("model.json rows.csv -o out.csv --encoding cp852").exit_code == 0
    assert set(pd.read_csv("out.csv")["secret"]) == {"Žůž"}
    assert "Choose another encoding" in apply("model.json rows.csv -o out.csv --encoding klingon").stderr
