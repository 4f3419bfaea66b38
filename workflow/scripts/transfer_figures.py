from chaoswf.report.figures.transfer import draw_transfer
from chaoswf.study.jobs.running import running

with running(snakemake):
    draw_transfer(snakemake.input.results, snakemake.output[0])
