from chaoswf.study.chosen import with_suggestion
from chaoswf.study.jobs import running
from chaoswf.study.series_files import SeriesFile
from chaoswf.study.shards import run_shard

with running(snakemake) as store:
    shard = snakemake.params.shard
    sweep = with_suggestion(shard.sweep, snakemake.input.suggestion)
    print(run_shard(shard, sweep, SeriesFile(snakemake.input.series), store, snakemake.threads))
