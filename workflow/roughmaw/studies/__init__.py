"""A 16S study, from a folder of FASTQ and a metadata sheet to findings."""
