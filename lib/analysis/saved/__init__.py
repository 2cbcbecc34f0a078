"""Keeping a model, and applying it to another table."""
