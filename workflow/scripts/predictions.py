from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.jobs.shards import run_shard
from chaoswf.study.settings.chosen import with_suggestion

with running(snakemake) as store:
    shard = snakemake.params.shard
    sweep = with_suggestion(shard.sweep, snakemake.input.suggestion)
    print(run_shard(shard, sweep, SeriesFile(snakemake.input.series), store, snakemake.threads))
