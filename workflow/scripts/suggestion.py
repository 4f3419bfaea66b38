from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.jobs.suggestion import write_suggestion

with running(snakemake):
    file = SeriesFile(snakemake.input.series)
    write_suggestion(file, snakemake.params.series.test, snakemake.output[0])
