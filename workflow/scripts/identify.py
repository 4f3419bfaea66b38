from chaoswf.files import write_netcdf
from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.transfer import transfer_dataset

with running(snakemake):
    dataset = transfer_dataset(snakemake.params.pair, snakemake.params.seed, snakemake.input.source)
    write_netcdf(dataset, snakemake.output[0])
