"""The recommender page."""
