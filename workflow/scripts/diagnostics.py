from chaoswf.files import write_netcdf
from chaoswf.study.jobs.diagnostics import diagnostics_dataset
from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.series_files import SeriesFile

with running(snakemake) as store:
    dataset = diagnostics_dataset(SeriesFile(snakemake.input.series), store, snakemake.threads)
    write_netcdf(dataset, snakemake.output[0])
