"""The server's memory before thirty visitors upload a table, and after their time is up.

python -m tests.benchmarks.leaving
"""

import tempfile
import time

from sklearn.datasets import make_blobs

from tests.benchmarks.large import written
from tests.benchmarks.memory import megabytes
from tests.browser.app import PROJECTOR, chromium, downloaded, serve, upload, visit

VISITORS, ROWS, AWAY_SECONDS = 30, 30_000, 20


def attend(browser, server, file=None):
    page = browser.new_page(viewport=PROJECTOR, locale="en-US")
    visit(page, server, "/kmeans?tab=segments")
    if file:
        upload(page, file)
    downloaded(page, "Download CSV")
    return page


def main():
    options, away = ["--server.disconnectedSessionTTL=10"], str(AWAY_SECONDS / 60)
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as folder,
        serve(options=options, FITSCOPE_AWAY_MINUTES=away) as server,
    ):
        attend(browser, server).close()
        idle = megabytes(server)[0]
        files = (written(folder, seed, make_blobs(ROWS, 8, random_state=seed)[0]) for seed in range(VISITORS))
        pages = [attend(browser, server, file) for file in files]
        busy = megabytes(server)[0]
        for page in pages:
            page.close()
        time.sleep(AWAY_SECONDS + 10)
        after = megabytes(server)[0]
    print(f"idle {idle:.0f} MB; with {VISITORS} uploads {busy:.0f} MB; afterwards {after:.0f} MB")
    print(f"{after / idle:.2f} times idle (target 1.2)")


if __name__ == "__main__":
    main()
