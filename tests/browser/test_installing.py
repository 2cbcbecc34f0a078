"""Installed, Fitscope is a library and a command that work outside the checkout."""

import ast
import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest
from playwright.sync_api import expect

from lib.analysis.catalogue import PAGES
from tests.browser.app import WITH_BYTECODE, metric, serve, visit
from tests.courses import STORED
from tests.pages.files import awkward
from tests.ratings import awkward_json
from tests.shared import ROOT

downloads = pytest.mark.skipif(not os.environ.get("CI"), reason="it downloads dependencies; set CI=true to run it")

# Prints each page's scores on its sample and on an upload, and a script that copies in functions of ours.
PROBE = """
import json, sys
from pathlib import Path

import numpy as np

from {package} import read_table, run
import {lib}.data.tables
from {lib}.analysis.catalogue import PAGES
from {lib}.data.ratings import read_ratings
from {lib}.export.scripts import script

folder = Path(sys.argv[1])
uploads = dict(
    table=read_table((folder / "awkward-clusters.csv").read_bytes(), "awkward-clusters.csv"),
    image=np.random.default_rng(0).integers(256, size=(20, 30, 3), dtype=np.uint8),
    ratings=read_ratings((folder / "ratings.json").read_bytes(), "ratings.json"),
)
found = dict(script=script(run("/kmeans?lang=zh", uploads["table"])).text)
for path, page in PAGES.items():
    link = "/" + path + "?cv=2&rbf_C=1&linear_C=1"
    found[path] = [repr(run(link, data).scores) for data in (None, uploads[page.analysis.family.data])]
assert "streamlit" not in sys.modules
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, which must therefore hold the build hook."""
    folder = tmp_path_factory.mktemp("dist")
    command = [sys.executable, "-m", "build", "--installer", "uv", "--outdir", folder, ROOT]
    subprocess.run(command, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def commands(wheel, tmp_path_factory):
    """The bin folder of the one environment, which holds only the wheel and what it depends on."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    install = [sys.executable, "-m", "uv", "pip", "install", "-q", "--python", folder / "bin" / "python"]
    subprocess.run([*install, wheel], check=True)
    return folder / "bin"


@pytest.fixture
def project(tmp_path):
    """A user's folder, with a package of their own that happens to be called lib."""
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "__init__.py").write_text("raise SystemExit('their lib was imported')")
    return tmp_path


def test_no_text_in_the_source_names_the_package():
    """The build renames imports only, so a module named in a string would not be found."""
    found = [
        (path.name, node.value)
        for path in [*ROOT.glob("lib/**/*.py"), *ROOT.glob("pages/*.py")]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and str(node.value).partition(".")[0] == "lib"
    ]
    assert found == []


@downloads
@pytest.mark.parametrize("source", [None, ROOT, f"git+{ROOT.as_uri()}"], ids=["wheel", "folder", "git"])
def test_each_way_of_installing_gives_one_package(source, wheel, tmp_path):
    if source:
        subprocess.run([sys.executable, "-m", "pip", "-q", "wheel", "--no-deps", "-w", tmp_path, source], check=True)
        wheel = next(tmp_path.glob("*.whl"))
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        assert b"from fitscope.lib" in archive.read("fitscope/streamlit_app.py")
    assert len(names) == len(set(names))
    assert {name.partition("/")[0] for name in names if ".dist-info/" not in name} == {"fitscope"}
    needed = ["__init__.py", "pages/svm.py", "lib/launch.py", "data/locales/zh.po", ".streamlit/config.toml"]
    assert {f"fitscope/{name}" for name in needed} <= set(names)


@downloads
def test_the_installed_library_gives_the_clones_scores(commands, project):
    (project / "awkward-clusters.csv").write_bytes(awkward()[1])
    (project / "ratings.json").write_bytes(awkward_json())

    def probed(python, cwd, **names):
        command, variables = [python, "-c", PROBE.format(**names), project], os.environ | WITH_BYTECODE
        return json.loads(subprocess.run(command, cwd=cwd, env=variables, stdout=subprocess.PIPE, check=True).stdout)

    installed = probed(commands / "python", project, package="fitscope", lib="fitscope.lib")
    assert installed == probed(sys.executable, ROOT, package="lib", lib="lib")
    assert set(PAGES) < set(installed) and "def on_circle" in installed["script"]


@downloads
def test_the_installed_command_opens_a_deep_link(commands, project, page):
    with serve(cwd=project, command=[commands / "fitscope"]) as server:
        visit(page, server, "/kmeans?data=make_blobs&n_clusters=2&lang=zh&lesson=silhouettes")
        expect(metric(page, "轮廓系数")).to_have_text("0.705")
        expect(page.get_by_test_id("stAppDeployButton")).to_have_count(0)  # The shipped config.toml is in force.
        assert {link.laddr.ip for link in server.process.net_connections() if link.status == "LISTEN"} == {"127.0.0.1"}


@downloads
def test_the_installed_command_serves_a_course_to_a_second_visitor(commands, project, page):
    shutil.copytree(STORED, project / "orchards")
    subprocess.run(
        [commands / "fitscope", "check", "orchards"], cwd=project, env=os.environ | WITH_BYTECODE, check=True
    )
    with serve(cwd=project, command=[commands / "fitscope", "--course", "orchards"]) as server:
        visit(page, server, "/")
        expect(page.get_by_role("heading", name="Orchards *101*")).to_be_visible()
        page.get_by_role("link", name="1. Apple or pear?").click()
        expect(page.get_by_text("Predicting “fruit” from length, width")).to_be_visible()
        expect(page.get_by_role("slider")).to_have_count(1)
        with page.context.browser.new_context() as stranger:
            student = stranger.new_page()
            student.goto(page.url)
            expect(student.get_by_text("Predicting “fruit” from length, width")).to_be_visible()
            expect(metric(student, "Test accuracy")).to_have_text(metric(page, "Test accuracy").inner_text())
