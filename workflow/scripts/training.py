from chaoswf.files import write_netcdf
from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.training import training_dataset

with running(snakemake):
    model, optimiser, seed = snakemake.wildcards
    dataset = training_dataset(*snakemake.params, model, optimiser, int(seed))
    print(dataset.description or dataset.status)
    write_netcdf(dataset, snakemake.output[0])
