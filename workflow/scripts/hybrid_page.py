from pathlib import Path

from chaoswf.study.jobs import running
from chaoswf.study.network_pages import write_hybrid_page

with running(snakemake):
    logs, output = Path(snakemake.log[0]).parent, snakemake.output
    write_hybrid_page(snakemake.params.study, snakemake.input, logs, output.page, output.figures)
