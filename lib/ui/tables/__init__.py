"""The panels of the pages that work on a table."""
