rule figures:
    """The figures that follow from the axes which a sweep varies."""
    input:
        cube="results/cubes/{sweep}.nc",
        stamp=lambda wildcards: stamps.figures_stamp(sweep_of(wildcards)),
    output:
        report(
            directory("reports/figures/sweeps/{sweep}"),
            patterns=["{figure}.png"],
            caption="../report/sweep.rst",
            category="Sweeps",
            subcategory="{sweep}",
            labels={"figure": "{figure}"},
        ),
    log:
        "logs/figures/{sweep}.log",
    priority: 20
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=cube_memory,
        runtime=half_an_hour,
    params:
        show=lambda wildcards: sweep_of(wildcards).show or (),
    script:
        "../scripts/figures.py"


rule portraits:
    """A series, its attractor and its diagnostics."""
    input:
        series="results/series/{series}.nc",
        diagnostics="results/diagnostics/{series}.nc",
        stamp=stamps.code_stamp("portraits"),
    output:
        report(
            directory("reports/figures/series/{series}"),
            patterns=["{figure}.png"],
            caption="../report/series.rst",
            category="Series",
            subcategory="{series}",
            labels={"figure": "{figure}"},
        ),
    log:
        "logs/portraits/{series}.log",
    priority: 20
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=series_memory,
        runtime=half_an_hour,
    script:
        "../scripts/portraits.py"


rule page:
    """The report: findings, tables and every figure, in one file."""
    input:
        **transfer_files(study.transfer),
        series=[f"results/series/{series.name}.nc" for series in study.series],
        diagnostics=[f"results/diagnostics/{series.name}.nc" for series in study.series],
        portraits=[f"reports/figures/series/{series.name}" for series in study.series],
        textbook=[f"results/textbook/{name}.nc" for name in study.swept_series],
        cubes=[f"results/cubes/{sweep.name}.nc" for sweep in study.sweeps],
        figures=[f"reports/figures/sweeps/{sweep.name}" for sweep in study.sweeps],
        stamp=stamps.page_stamp(study, "index"),
    output:
        page=report("reports/index.html", caption="../report/page.rst", category="Findings"),
        figures=directory("reports/figures/findings"),
    log:
        "logs/page.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=page_memory,
        runtime=half_an_hour,
    params:
        study=lambda wildcards: study,
    script:
        "../scripts/page.py"
