from pathlib import Path

from chaoswf.study.jobs.pages import WRITERS
from chaoswf.study.jobs.running import running

with running(snakemake):
    write, logs = WRITERS[Path(snakemake.output.page).stem], Path(snakemake.log[0]).parent
    write(snakemake.params.study, snakemake.input, snakemake.output, logs)
