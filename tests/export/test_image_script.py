import runpy

import pytest

from lib.data.image_samples import load_sample
from lib.export.scripts import script
from lib.ml.quantization import dithering
from tests.analysis.reading import result_of


def with_a_flat_label():
    pixels = load_sample("flower").pixels[::3, ::3].copy()
    pixels[:40, :60] = 20, 90, 200
    return pixels


@pytest.mark.parametrize(
    ("picture", "params"),
    [
        (lambda: None, {"space": "oklab", "pin": "fff,e4002b"}),
        (lambda: None, {"data": "balloons", "space": "oklab", "dither": "true", "pin": "fff"}),
        (with_a_flat_label, {"space": "oklab", "dither": "true", "n_colors": 3}),
        (with_a_flat_label, {"space": "oklab", "mode": "gray"}),
        (with_a_flat_label, {"dither": "true", "n_colors": 2, "pin": "000,fff,f00"}),
    ],
    ids=["pinned", "transparent", "flat area", "grey", "too many pins"],
)
def test_the_script_writes_the_download_and_prints_its_scores(picture, params, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(dithering, "BAND_ROWS", 100)
    result = result_of("quantization", picture(), **params)
    exported = script(result)
    for name, write in exported.files.items():
        (tmp_path / name).write_bytes(write())
    (tmp_path / "script.py").write_text(exported.text, encoding="utf-8")
    runpy.run_path(str(tmp_path / "script.py"))
    assert capsys.readouterr().out.splitlines() == [f"{score.label}: {score.text}" for score in result.headline]
    assert (tmp_path / "quantized.png").read_bytes() == result.model.full.png
    assert ("def to_oklab" in exported.text) == ("space" in params)
