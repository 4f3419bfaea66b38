from chaoswf.report.figures.sweep import draw_sweep
from chaoswf.study.jobs.running import running

with running(snakemake):
    draw_sweep(snakemake.input.cube, snakemake.output[0], snakemake.params.show)
