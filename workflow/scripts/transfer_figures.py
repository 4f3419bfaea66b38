from chaoswf.report.transfer_figures import draw_transfer
from chaoswf.study.jobs import running

with running(snakemake):
    draw_transfer(snakemake.input.results, snakemake.output[0])
