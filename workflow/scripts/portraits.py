from chaoswf.report.series_figures import draw_series
from chaoswf.study.jobs import running

with running(snakemake):
    draw_series(snakemake.input.series, snakemake.input.diagnostics, snakemake.output[0])
