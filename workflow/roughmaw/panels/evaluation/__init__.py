"""What a panel is worth on samples that it has not seen."""
