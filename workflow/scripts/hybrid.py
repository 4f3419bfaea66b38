from chaoswf.files import write_netcdf
from chaoswf.study.jobs.hybrid import measured_hybrids, simulated_hybrids
from chaoswf.study.jobs.running import running
from chaoswf.study.settings.networks import Hybrids

with running(snakemake):
    settings, source = Hybrids(**snakemake.params.settings), snakemake.params.source
    seed = int(snakemake.wildcards.seed)
    if system := snakemake.wildcards.get("system"):
        dataset = simulated_hybrids(settings, system, source, seed)
    else:
        dataset = measured_hybrids(settings, source, snakemake.input.series, seed)
    write_netcdf(dataset, snakemake.output[0])
