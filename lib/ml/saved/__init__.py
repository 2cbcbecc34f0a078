"""A fitted model as plain names and numbers, and what it makes of new rows."""
