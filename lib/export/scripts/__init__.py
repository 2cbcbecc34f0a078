"""Stand-alone scripts that reproduce what a page shows."""
