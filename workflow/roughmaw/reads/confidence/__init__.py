"""From what the search found to the chance that each rank is right."""
