from chaoswf.study.jobs import running
from chaoswf.study.transfer_job import write_transfer

with running(snakemake):
    write_transfer(snakemake.params.pair, snakemake.params.seed, snakemake.output[0])
