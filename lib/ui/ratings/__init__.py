"""The panels of the recommender."""
