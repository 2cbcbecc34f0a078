"""Each way of installing gives a `fitscope` command that works outside the checkout."""

import os
import subprocess
import sys
import venv

import pytest
from playwright.sync_api import expect

from tests.browser.app import metric, serve, visit
from tests.shared import ROOT

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="it downloads every dependency; set CI=true to run it")


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    return folder


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True, capture_output=True
    )
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize(
    "what", [wheel, lambda folder: ROOT, lambda folder: f"git+{ROOT.as_uri()}"], ids=["wheel", "folder", "git"]
)
def test_the_installed_command_opens_a_deep_link(what, environment, page, tmp_path):
    pip = [environment / "bin" / "pip", "-q"]
    subprocess.run([*pip, "uninstall", "-y", "fitscope"], check=True, capture_output=True)
    subprocess.run([*pip, "install", what(tmp_path)], check=True)
    packages = {path.name for path in next(environment.glob("lib/*/site-packages")).iterdir()}
    assert "fitscope" in packages
    assert not packages & {"lib", "pages", "data", "tests", "streamlit_app.py"}

    # A folder of the user's own that happens to be called lib must not be taken for ours.
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "__init__.py").write_text("raise SystemExit(3)")
    with serve(cwd=tmp_path, command=[environment / "bin" / "fitscope"]) as server:
        visit(page, server, "/kmeans?data=make_blobs&n_clusters=2&lang=zh&lesson=silhouettes")
        expect(metric(page, "轮廓系数")).to_have_text("0.705")
        expect(page.get_by_test_id("stAppDeployButton")).to_have_count(0)  # The shipped config.toml is in force.
        assert {link.laddr.ip for link in server.process.net_connections() if link.status == "LISTEN"} == {"127.0.0.1"}
