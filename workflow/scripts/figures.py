from chaoswf.report.sweep_figures import draw_sweep
from chaoswf.study.jobs import running

with running(snakemake):
    draw_sweep(snakemake.input.cube, snakemake.output[0], snakemake.params.show)
