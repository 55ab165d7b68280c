"""Files of reads: sequences, samples, mates and count tables."""
