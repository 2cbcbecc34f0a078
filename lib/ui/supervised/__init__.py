"""The controls and panels of the SVM, grid search and SVR pages."""
