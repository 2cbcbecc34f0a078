"""SVM classification, grid search and SVM regression."""
