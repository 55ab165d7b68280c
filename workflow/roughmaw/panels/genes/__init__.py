"""Choosing the genes: ranks, a screen, a fuzzy-rough fitness and its searches."""
