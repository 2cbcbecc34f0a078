"""A visitor's work as one frozen value, the actions that change it, and its stored forms. None of it uses Streamlit."""
