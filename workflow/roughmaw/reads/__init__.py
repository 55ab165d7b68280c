"""Taxonomic assignment of 16S reads."""
