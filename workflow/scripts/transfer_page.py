from pathlib import Path

from chaoswf.study.jobs import running
from chaoswf.study.overview import write_transfer_page

with running(snakemake):
    logs = Path(snakemake.log[0]).parent
    write_transfer_page(snakemake.params.study, snakemake.input, logs, snakemake.output[0])
