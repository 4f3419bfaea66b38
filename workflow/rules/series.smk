rule series:
    """Simulate a system's realisations, or read a data file."""
    input:
        source=series_source,
        stamp=series_stamp,
    output:
        "results/series/{series}.nc",
    log:
        "logs/series/{series}.log",
    priority: 40
    localrule: True
    conda:
        "../../envs/environment.yaml"
    params:
        series=series_of,
        seed=lambda wildcards: study.seed,
        realisations=lambda wildcards: study.realisations_of(series_of(wildcards)),
        data_key=data_key,
    script:
        "../scripts/series.py"


rule diagnostics:
    """The curves and estimates of each realisation."""
    input:
        series="results/series/{series}.nc",
        kernels="results/store/kernels/diagnostics",
        stamp=stamps.code_stamp("diagnostics"),
    output:
        "results/diagnostics/{series}.nc",
    log:
        "logs/diagnostics/{series}.log",
    priority: 30
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=series_memory,
        runtime=series_minutes,
    script:
        "../scripts/diagnostics.py"


rule suggestion:
    """Values for the axes that a series' sweeps leave out."""
    input:
        series="results/series/{series}.nc",
        stamp=stamps.code_stamp("suggestions"),
    output:
        "results/store/suggestions/{series}.json",
    log:
        "logs/suggestions/{series}.log",
    priority: 40
    localrule: True
    conda:
        "../../envs/environment.yaml"
    params:
        series=series_of,
    script:
        "../scripts/suggestion.py"
