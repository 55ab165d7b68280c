"""What a run of the workflow needs beyond Snakemake: its folder, inputs and leftovers."""
