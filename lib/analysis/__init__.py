"""For each page: its settings, and a pure function from data and settings to a `Result`."""
