"""What every page has: the menu, the controls, and the way from data to the screen."""
