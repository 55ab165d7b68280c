"""The cancer paper: genetic fuzzy-rough feature selection."""
