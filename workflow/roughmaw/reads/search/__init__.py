"""From a read to its nearest references: seeds, absent words, candidates and alignment."""
