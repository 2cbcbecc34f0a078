"""The least that a page can do: one slider and a line of text."""

import streamlit as st

st.title("Bare")
st.write(f"The value is {st.sidebar.slider('C', 1, 100, 1)}")
