from chaoswf.study.jobs.measured import measured_dataset
from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.series_files import write_series
from chaoswf.study.jobs.simulated import simulated_dataset
from chaoswf.study.settings.series import Measured

with running(snakemake) as store:
    series, seed = snakemake.params.series, snakemake.params.seed
    if isinstance(series, Measured):
        dataset = measured_dataset(series, snakemake.input.source)
        print(dataset.summary)
    else:
        dataset = simulated_dataset(series, seed, snakemake.params.realisations, store)
    write_series(dataset, series, seed, snakemake.output[0])
