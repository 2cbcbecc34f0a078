"""Fitscope: `streamlit run streamlit_app.py`."""

# Worker processes import this file under another name, and must not run the app.
if __name__ == "__main__":
    from lib.ui.shell import router

    router.main()
