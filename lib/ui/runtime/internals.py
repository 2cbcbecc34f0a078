"""Everything that reaches past Streamlit's public API. Check each function before raising its version bound."""

from collections.abc import Callable
from typing import Any

from starlette.middleware import Middleware
from streamlit import net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server.starlette import starlette_app


def forget_upload(file: UploadedFile) -> None:
    """Drop Streamlit's copy of an uploaded file. It would keep every one until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


def session_closer() -> Callable[[], None]:
    """A function that frees this session later, unless its tab has reconnected by then.

    Streamlit frees a disconnected session only when another one ends, and keeps hold of the last that it served.
    """
    context = get_script_run_ctx()
    assert context is not None
    session, state, fragments = context.session_id, context.session_state, context.fragment_storage

    def close() -> None:
        if not runtime.get_instance().is_active_session(session):
            for key in state.filtered_state:
                del state[key]
            # Callbacks and fragments hold the visitor's data too.
            state._state._new_widget_state.widget_metadata.clear()
            fragments.clear()
            runtime.get_instance().close_session(session)

    return close


def adjust_server(middleware: Callable[..., Any]) -> None:
    """Before `streamlit run` starts: wrap the server in this ASGI middleware, and keep it from calling out.

    Streamlit would ask an outside service for the address of this computer.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    own = starlette_app.create_streamlit_middleware
    starlette_app.create_streamlit_middleware = lambda: [*own(), Middleware(middleware)]
