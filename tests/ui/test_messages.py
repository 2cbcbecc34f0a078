import sys

from streamlit.testing.v1 import AppTest


def interrupted_while_hearing():
    from functools import partial

    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    from lib.ui.runtime.visit import Visit
    from lib.ui.stage import messages
    from lib.work.state import Work

    acted = st.session_state.setdefault("acted", [])
    st.session_state["runs"] = st.session_state.get("runs", 0) + 1

    class Interrupted(Visit):
        def act(self, action, on=None):
            acted.append(action)
            get_script_run_ctx().script_requests.request_rerun(RerunData())
            super().act(action, on)

    def take_widget(visit):
        visit.act(st.session_state["widget"])  # Streamlit ends the run at this look, while a newer one is due.

    if "visit" not in st.session_state:
        from lib.work.actions import Choose

        visit = st.session_state["visit"] = Interrupted(Work(), narrow=False, needs_greeting=False)
        st.session_state["widget"] = Choose("by", "hand")
        visit.touched.append(partial(take_widget, visit))
        sent = [{"kind": "set", "changes": {"C": number}, "number": number} for number in (1, 2)]
        st.session_state["messages"] = {"report": {"visit": visit.id, "messages": sent}}
    messages.hear(st.session_state["visit"])
    st.write("done")


def test_a_message_and_a_widget_are_acted_on_once_though_a_newer_run_comes_meanwhile(monkeypatch):
    # AppTest leaves its script as the main module, which every new worker would then run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    app = AppTest.from_function(interrupted_while_hearing, default_timeout=60).run()
    assert not app.exception
    expected = [{"changes": {"C": 1}}, {"changes": {"C": 2}}, {"key": "by", "value": "hand"}]
    assert ([vars(action) for action in app.session_state["acted"]], app.markdown[0].value) == (expected, "done")
    assert app.session_state["runs"] == 3
