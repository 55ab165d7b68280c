"""Reproducing the two papers, and judging their claims."""
