"""The `fitscope` command."""

import pytest
import streamlit as st
from click.testing import CliRunner
from streamlit import net_util
from streamlit.web.server.starlette import starlette_app

from lib import launch
from lib.cli import serve
from tests.courses import copy_of_stored, rewrite
from tests.shared import ROOT


def hosts(given):
    return [option.partition("=")[2] for option in serve.options(given) if option.startswith("--server.allowedHosts=")]


def test_on_loopback_only_local_hosts_are_accepted():
    assert hosts(["--server.port", "8600"]) == ["localhost", "127.0.0.1", "::1"]
    assert hosts(["--server.address", "0.0.0.0"]) == []
    assert hosts(["--server.allowedHosts=class.example"]) == ["class.example"]


@pytest.mark.parametrize("readme", ["README.md", "docs/README.zh.md"])
def test_the_readmes_commands_accept_only_local_hosts(readme):
    commands = [line for line in (ROOT / readme).read_text(encoding="utf-8").splitlines() if "streamlit run" in line]
    assert commands
    assert all("--server.allowedHosts localhost --server.allowedHosts 127.0.0.1" in line for line in commands)


def test_a_classroom_server_asks_nobody_for_its_address(monkeypatch):
    answers = []
    monkeypatch.setattr(net_util, "get_external_ip", lambda: "asked")
    monkeypatch.setattr(serve.cli, "main", lambda *args, **kwargs: answers.append(net_util.get_external_ip()))
    monkeypatch.setattr(starlette_app, "create_streamlit_middleware", list)
    CliRunner().invoke(launch.main, ["--server.address", "0.0.0.0"])
    assert answers == [None]


@pytest.fixture
def served(monkeypatch):
    """The options that Streamlit was started with, if it was."""
    started = []
    monkeypatch.setattr(serve.internals, "adjust_server", lambda middleware: None)
    monkeypatch.setattr(serve.cli, "main", lambda args, prog_name: started.extend(args[2:]))
    return started


@pytest.mark.parametrize(
    "given", [[], ["--server.port", "8600"], ["--theme.base=dark", "--server.baseUrlPath", "check"]]
)
def test_without_a_command_the_options_go_to_streamlit(given, served):
    assert CliRunner().invoke(launch.main, given).exit_code == 0
    assert served == serve.options(given)


def test_the_help_lists_our_commands_and_a_mistyped_one_starts_nothing(served):
    help = CliRunner().invoke(launch.main, ["--help"]).output
    assert all(f"\n  {name} " in help for name in launch.main.commands)
    assert "No such command" in CliRunner().invoke(launch.main, ["chekc"]).output
    assert served == []


def test_the_options_that_the_work_relies_on_are_set():
    assert st.get_option("runner.fastReruns") is False
    assert st.get_option("global.minCachedMessageSize") > 200 * 2**20


def test_a_mistake_is_named_on_a_console_that_lacks_its_letters(tmp_path, monkeypatch):
    rewrite(folder := copy_of_stored(tmp_path, monkeypatch), "tab=neighbours", "邻居=5")
    done = CliRunner(charset="cp1252").invoke(launch.main, ["check", str(folder)], catch_exceptions=False)
    assert done.exit_code == 1 and "The page has no setting “??”." in done.output
