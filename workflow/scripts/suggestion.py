from chaoswf.study.jobs import running
from chaoswf.study.series_files import SeriesFile
from chaoswf.study.suggested import write_suggestion

with running(snakemake):
    file = SeriesFile(snakemake.input.series)
    write_suggestion(file, snakemake.params.series.test, snakemake.output[0])
