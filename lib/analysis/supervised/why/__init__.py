"""Other views of the SVM page's picture, which show why its boundary lies where it does."""
