rule hybrid:
    """A linear model with an Elman network on its residuals, on two systems and on each file."""
    input:
        page_target("hybrid"),
    localrule: True


rule hybrid_on_system:
    """The linear part alone and the three trainings of the network, from one seed."""
    input:
        stamp=stamps.hybrid_stamp(study),
    output:
        "results/hybrid/systems/{system}/seed{seed}.nc",
    log:
        "logs/hybrid/systems/{system}/seed{seed}.log",
    wildcard_constraints:
        system="|".join(SYSTEMS),
        seed=r"\d+",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=hybrid_memory,
        runtime=two_hours,
    params:
        settings=lambda wildcards: study.hybrid.model_dump(exclude={"seeds"}),
        source=lambda wildcards: study.seed,
    script:
        "../scripts/hybrid.py"


use rule hybrid_on_system as hybrid_on_file with:
    input:
        series="results/series/{series}.nc",
        stamp=stamps.hybrid_stamp(study),
    output:
        "results/hybrid/files/{series}/seed{seed}.nc",
    log:
        "logs/hybrid/files/{series}/seed{seed}.log",
    params:
        settings=lambda wildcards: study.hybrid.model_dump(exclude={"seeds"}),
        source=series_of,


rule hybrid_page:
    """The errors of each variant on each series."""
    input:
        runs=expand("results/hybrid/{name}.nc", name=network_runs.hybrid_runs(study)),
        stamp=stamps.page_stamp(study, "hybrid"),
    output:
        page="reports/hybrid.html",
        figures=directory("reports/figures/hybrid"),
    log:
        "logs/hybrid_page.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=hybrid_memory,
        runtime=half_an_hour,
    params:
        study=lambda wildcards: study,
    script:
        "../scripts/page.py"
