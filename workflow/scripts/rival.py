from chaoswf.files import write_netcdf
from chaoswf.study.jobs import running
from chaoswf.study.network_rivals import rival_dataset

with running(snakemake):
    write_netcdf(rival_dataset(*snakemake.params, snakemake.wildcards.model), snakemake.output[0])
