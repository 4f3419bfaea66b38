rule predictions:
    """Put one shard's cells in the store. The store is no output, so no rerun can empty it."""
    input:
        series=series_file,
        suggestion=lambda wildcards: suggestion_for([shard_of(wildcards).sweep]),
        kernels="results/store/kernels/engine",
        stamp=series_stamp,
    output:
        touch("results/store/shards/{sweep}/{shard}"),
    log:
        "logs/predictions/{sweep}/{shard}.log",
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=shard_memory,
        runtime=lambda wildcards, attempt: attempt * minutes_to_allow(shard_of(wildcards).seconds),
    params:
        shard=shard_of,
    script:
        "../scripts/predictions.py"


rule cube:
    """Lay a sweep's cells out on its grid."""
    input:
        series=series_file,
        suggestion=lambda wildcards: suggestion_for([sweep_of(wildcards)]),
        shards=lambda wildcards: shard_files(plan.needs[sweep_of(wildcards).name]),
        series_stamp=series_stamp,
        stamp=lambda wildcards: stamps.cube_stamp(sweep_of(wildcards)),
    output:
        "results/cubes/{sweep}.nc",
    log:
        "logs/cubes/{sweep}.log",
    priority: 20
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=cube_memory,
        runtime=half_an_hour,
    params:
        series=series_of,
        sweep=sweep_of,
    script:
        "../scripts/cube.py"


rule cell:
    """Any one cell, on a sweep's grid or off it."""
    input:
        series="results/series/{series}.nc",
        kernels="results/store/kernels/engine",
        series_stamp=series_stamp,
        stamp=stamps.code_stamp("cells"),
    output:
        "results/predictions/{series}/{cell}.nc",
    log:
        "logs/cells/{series}/{cell}.log",
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=series_memory,
        runtime=half_an_hour,
    params:
        series=series_of,
        sweep=sweep_of,
    script:
        "../scripts/cell.py"


rule textbook:
    """The embedding that the diagnostics suggest. It waits for the shards, which may have it."""
    input:
        series="results/series/{series}.nc",
        diagnostics="results/diagnostics/{series}.nc",
        suggestion=lambda wildcards: suggestion_for(study.sweeps_of(wildcards.series)),
        shards=lambda wildcards: shard_files(plan.shards_of(wildcards.series)),
        stamp=lambda wildcards: stamps.textbook_stamp(study, wildcards.series),
    output:
        "results/textbook/{series}.nc",
    log:
        "logs/textbook/{series}.log",
    priority: 20
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=series_memory,
        runtime=half_an_hour,
    params:
        series=series_of,
        study=lambda wildcards: study,
    script:
        "../scripts/textbook.py"
