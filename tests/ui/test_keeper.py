import sys

from streamlit.testing.v1 import AppTest


def interrupted_while_hearing():
    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    from lib.ui.runtime import session
    from lib.ui.stage import keeper

    acted = st.session_state.setdefault("acted", [])
    st.session_state["keeper"] = {"report": {"session": session.current().id, "messages": [{"number": 1}]}}

    def act(message):
        acted.append(message["number"])
        if len(acted) == 1:
            get_script_run_ctx().script_requests.request_rerun(RerunData())
        st.session_state["looked at"] = True  # Streamlit would end the run here.
        return True

    keeper.hear(act)
    st.write("done")


def test_a_message_is_acted_on_once_though_a_newer_run_comes_meanwhile(monkeypatch):
    # AppTest leaves its script as the main module, which every new worker would then run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    app = AppTest.from_function(interrupted_while_hearing, default_timeout=60).run()
    assert not app.exception
    assert (app.session_state["acted"], app.markdown[0].value) == ([1], "done")
