"""Keeping sequencing depth out of a panel."""
