from chaoswf.study.jobs.kernels import compile_kernels
from chaoswf.study.jobs.running import running

with running(snakemake):
    compile_kernels(snakemake.wildcards.part)
