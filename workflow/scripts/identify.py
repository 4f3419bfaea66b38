from chaoswf.files import write_netcdf
from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.transfer import transfer_dataset

with running(snakemake):
    dataset = transfer_dataset(snakemake.params.pair, snakemake.params.seed)
    write_netcdf(dataset, snakemake.output[0])
