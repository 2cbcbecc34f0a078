"""The browser component, and what the server and it tell each other."""
