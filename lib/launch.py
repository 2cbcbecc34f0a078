"""The `fitscope` command."""

import argparse
import os
import sys
from pathlib import Path

from streamlit import net_util
from streamlit.web import cli

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


def options(given: list[str]) -> list[str]:
    """The options for `streamlit run`. On loopback only local Host headers are accepted, against DNS rebinding."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--server.address", dest="address", default="127.0.0.1")
    parser.add_argument("--server.allowedHosts", dest="hosts")
    chosen = parser.parse_known_args(given)[0]
    guarded = chosen.address in LOCAL_HOSTS and not chosen.hosts and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ
    hosts = [f"--server.allowedHosts={host}" for host in LOCAL_HOSTS] if guarded else []
    return [f"--server.address={chosen.address}", *hosts, *given]


def main() -> None:
    """`streamlit run` on this computer only. Any options are passed on, and a later one wins."""
    script = Path(__file__).parent.parent / "streamlit_app.py"
    # Streamlit would ask an outside service for the address of this computer.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    cli.main(["run", str(script), *options(sys.argv[1:])], prog_name="streamlit")
