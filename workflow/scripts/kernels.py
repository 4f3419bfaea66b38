from chaoswf.study.jobs import running
from chaoswf.study.kernels import compile_kernels

with running(snakemake):
    compile_kernels(snakemake.wildcards.part)
