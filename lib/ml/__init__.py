"""Pure algorithms: arrays and keywords in, frozen results out."""
