# Snakemake reads this profile by itself.
rerun-incomplete: true # After a kill, go on from where the run stopped.
scheduler: greedy # The jobs are of one size, so solving for the best order only costs time.
