"""From counts, names and metadata to diversity, tests and the taxa that differ."""
