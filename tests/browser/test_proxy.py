"""The manual's proxy set-up, as it is written there."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import app
from tests.shared import ROOT

# Chromium takes this for loopback. To the app it is a stranger's name.
HOST = "class.localhost"
CERTIFICATE = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -keyout fitscope.key -out fitscope.crt"

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")


def from_manual():
    """The command's options and the nginx site."""
    manual = (ROOT / "docs/sharing.md").read_text(encoding="utf-8").partition("## Behind a proxy")[2]
    command, site = re.findall(r"```\w+\n(.*?)```", manual.replace("class.example.org", HOST), re.DOTALL)[:2]
    return command.split()[1:], site


@contextmanager
def nginx(site, server, home):
    port = app.free_port()
    site = site.replace("443", f"127.0.0.1:{port}").replace("http://127.0.0.1:8501", server.url)
    folders = "".join(f"{use}_temp_path {home};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    alone = f"daemon off; master_process off; pid {home}/pid; events {{}}"
    (home / "conf").write_text(f"{alone} http {{ access_log off; {folders} {site.replace('/etc/nginx', str(home))} }}")
    (home / "fitscope.passwords").write_text("student:{PLAIN}word\n")
    subprocess.run(CERTIFICATE.split(), cwd=home, check=True, capture_output=True)
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", home / "conf"]) as process:
        try:
            while not (home / "pid").exists():
                assert process.poll() is None
            yield f"https://{HOST}:{port}"
        finally:
            process.terminate()


def test_a_page_a_large_upload_and_a_download(browser, tmp_path):
    options, site = from_manual()
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), columns=["a", "b"])
    table.assign(note=[f"{row}{'long ' * 1500}" for row in range(300)]).to_csv(tmp_path / "large.csv", index=False)
    command = [sys.executable, "-m", "lib.launch"]
    login = {"http_credentials": {"username": "student", "password": "word"}, "ignore_https_errors": True}
    with (
        app.serve(command=command, options=options, folder="/fitscope", FITSCOPE_AHEAD_SECONDS="0") as server,
        nginx(site, server, tmp_path) as address,
        browser.new_context(locale="en-US", viewport=app.PROJECTOR, **login) as context,
    ):
        page = context.new_page()
        page.goto(f"{address}/fitscope/kmeans?n_clusters=3")
        app.settle(page)
        expect(app.metric(page, "Clusters")).to_have_text("3")
        expect(page.locator("[data-figure] canvas").first).to_be_visible()

        app.upload(page, tmp_path / "large.csv")
        page.wait_for_url("**data=upload**")
        page.get_by_role("tab", name="Segments").click()
        app.settle(page)
        assert app.downloaded(page, "Download CSV").count(b"long") == 300 * 1500
        assert page.url.startswith(f"{address}/fitscope/kmeans?")
