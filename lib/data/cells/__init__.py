"""Cells as text, and the numbers, dates and identifiers in them."""
