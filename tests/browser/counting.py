"""Streamlit's command, which also keeps writing how many uploads and their tables are in memory to a file."""

import gc
import sys
import threading
import time
from pathlib import Path

from streamlit.web.cli import main


def count(file):
    while True:
        file.write_text(str(sum(type(held).__name__ in ("File", "ReadTable") for held in gc.get_objects())))
        time.sleep(0.5)


if __name__ == "__main__":
    threading.Thread(target=count, args=[Path(sys.argv.pop(1))], daemon=True).start()
    main()
