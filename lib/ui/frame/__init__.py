"""What every page has: the menu, the link, the controls, and the way from data to the screen."""
