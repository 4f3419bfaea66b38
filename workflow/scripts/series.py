from chaoswf.study.jobs import running
from chaoswf.study.measured import measured_dataset
from chaoswf.study.series_files import write_series
from chaoswf.study.series_settings import Measured
from chaoswf.study.simulated import simulated_dataset

with running(snakemake) as store:
    series, seed = snakemake.params.series, snakemake.params.seed
    if isinstance(series, Measured):
        dataset = measured_dataset(series, snakemake.input.source)
        print(dataset.summary)
    else:
        dataset = simulated_dataset(series, seed, snakemake.params.realisations, store)
    write_series(dataset, series, seed, snakemake.output[0])
