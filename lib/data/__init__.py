"""Pure readers and samples: bytes or a name in, checked data out."""
