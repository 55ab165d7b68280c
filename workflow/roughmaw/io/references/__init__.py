"""Reference sequences and their lineages."""
