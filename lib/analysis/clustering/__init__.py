"""The clustering pages. What they share does not know which algorithm ran."""
