"""The size of a report with one live pin, on each page's own sample. The target is under 2 MB.

Run with `python -m tests.benchmarks.reports [link ...]`.
"""

import json
import re
import sys
import time

from lib import report, run
from lib.analysis.catalogue import PAGES


def main():
    for link in sys.argv[1:] or [f"/{path}" for path in PAGES]:
        began = time.process_time()
        page = report(run(link), live=True)
        if stage := re.search(r'<script type="application/json">(.*?)</script>', page):
            size, stops = len(page.encode()) / 1e6, len(json.loads(stage[1])["frames"])
            verdict = "met" if size < 2 else "MISSED"
            print(f"{link}: {size:.2f} MB ({verdict}), {stops} stops, {time.process_time() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main()
