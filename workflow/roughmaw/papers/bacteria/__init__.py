"""The bacteria paper: 16S genes classified by minimal absent words."""
