"""Pins, and the page that makes a report of them."""
