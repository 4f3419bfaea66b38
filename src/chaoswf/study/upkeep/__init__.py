"""Creating, surveying and pruning a study's folder, outside Snakemake."""
