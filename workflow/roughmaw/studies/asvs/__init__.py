"""Exact amplicon sequence variants from accurate reads."""
