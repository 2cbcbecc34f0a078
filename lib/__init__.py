"""Everything that the Fitscope pages call."""
