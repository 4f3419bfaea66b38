# snakemake --profile profiles/slurm; docs/clusters.md says what to edit for a site.
executor: slurm
jobs: 100
local-cores: 2

# Each rule multiplies its memory and run time by the number of the attempt.
retries: 2
keep-going: true
rerun-incomplete: true
latency-wait: 60

# squeue works without an accounting database. Use sacct if your site's MinJobAge is under 300 s.
slurm-status-command: squeue

# Do not turn on the plugin's job arrays: each task then checks the first task's output.

# default-resources:
#   slurm_account: my_project
#   slurm_partition: short
