"""The Cookbook's way, ported to Streamlit: predict a 500x500 grid, and draw it with matplotlib."""

import matplotlib.pyplot as plt
import numpy as np
import streamlit as st
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

from lib.data.samples.shapes import centre

st.title("Course")
X, y = centre(300, 0.9, 0)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=0, stratify=y)
model = SVC(C=st.sidebar.slider("C", 1, 100, 1)).fit(X_train, y_train)
grid = np.meshgrid(
    *(np.linspace(low - 1, high + 1, 500) for low, high in zip(X.min(axis=0), X.max(axis=0), strict=True))
)
regions = model.predict(np.column_stack([axis.ravel() for axis in grid])).reshape(500, 500)
figure, axes = plt.subplots()
axes.pcolormesh(*grid, regions, cmap="gray")
axes.scatter(*X.T, c=y, cmap="brg")
st.pyplot(figure)
plt.close(figure)
st.write(f"Accuracy {model.score(X_test, y_test):.3f}")
