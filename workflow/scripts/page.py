from pathlib import Path

from chaoswf.study.jobs import running
from chaoswf.study.overview import write_overview

with running(snakemake):
    logs, output = Path(snakemake.log[0]).parent, snakemake.output
    write_overview(snakemake.params.study, snakemake.input, logs, output.page, output.findings)
