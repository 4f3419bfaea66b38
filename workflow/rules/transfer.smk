rule transfer:
    """The transfer-function studies alone: those configured, or else a simulated one."""
    input:
        page_target("transfer"),
    localrule: True


rule identify:
    """Rank the structures, track the best one's parameters, and score its forecasts."""
    input:
        source=pair_file,
        stamp=lambda wildcards: stamps.pair_stamp(study, pair_of(wildcards)),
    output:
        TRANSFER_RESULTS,
    log:
        "logs/identify/{pair}.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=pair_memory,
        runtime=half_an_hour,
    params:
        pair=pair_of,
        seed=lambda wildcards: study.seed,
    script:
        "../scripts/identify.py"


rule transfer_figures:
    """The ranking, fit, impulse response, parameter paths and skill."""
    input:
        results=TRANSFER_RESULTS,
        stamp=stamps.code_stamp("transfer_figures"),
    output:
        report(
            directory(TRANSFER_FIGURES),
            patterns=["{figure}.png"],
            caption="../report/transfer.rst",
            category="Transfer functions",
            subcategory="{pair}",
            labels={"figure": "{figure}"},
        ),
    log:
        "logs/transfer_figures/{pair}.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=pair_memory,
        runtime=half_an_hour,
    script:
        "../scripts/transfer_figures.py"


rule transfer_page:
    """A report that holds only the transfer functions, and so needs no sweep."""
    input:
        **transfer_files(study.pairs),
        stamp=stamps.page_stamp(study, "transfer"),
    output:
        page="reports/transfer.html",
    log:
        "logs/transfer_page.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=lambda wildcards, attempt: attempt * 1500,
        runtime=half_an_hour,
    params:
        study=lambda wildcards: study,
    script:
        "../scripts/page.py"
