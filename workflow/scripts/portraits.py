from chaoswf.report.figures.series import draw_series
from chaoswf.study.jobs.running import running

with running(snakemake):
    draw_series(snakemake.input.series, snakemake.input.diagnostics, snakemake.output[0])
