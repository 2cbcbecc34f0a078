"""The clusterers, and what judges and describes their clusters."""
