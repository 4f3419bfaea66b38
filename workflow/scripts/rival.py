from chaoswf.files import write_netcdf
from chaoswf.study.jobs.rivals import rival_dataset
from chaoswf.study.jobs.running import running

with running(snakemake):
    write_netcdf(rival_dataset(*snakemake.params, snakemake.wildcards.model), snakemake.output[0])
