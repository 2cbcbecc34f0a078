"""The `fitscope` command. It is imported as `fitscope.lib.launch`, so it must not import `lib`."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    """`streamlit run` on this computer only. Any options are passed on, and a later one wins."""
    script = Path(__file__).parent.parent / "streamlit_app.py"
    cli.main(["run", str(script), "--server.address=127.0.0.1", *sys.argv[1:]], prog_name="streamlit")
