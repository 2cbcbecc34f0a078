"""Predicting one column from the others."""
