"""The panels that all clustering pages share. None of them knows which algorithm ran."""
