from chaoswf.study.transfer_settings import MeasuredPair

TRANSFER_RESULTS = "results/transfer/{pair}.nc"
TRANSFER_FIGURES = "reports/figures/transfer/{pair}"


wildcard_constraints:
    pair=NAME_PATTERN,


def pair_of(wildcards):
    return study.pair_named(wildcards.pair)


def pair_file(wildcards):
    pair = pair_of(wildcards)
    return pair.file if isinstance(pair, MeasuredPair) else []


def pair_memory(wildcards, attempt):
    pair = pair_of(wildcards)
    if isinstance(pair, MeasuredPair):  # A row takes ten bytes or more.
        length = Path(pair.file).is_file() and Path(pair.file).stat().st_size // 10
    else:
        length = pair.system.length
    return attempt * megabytes_to_hold(length * (pair.horizon + 40), copies=5)


def transfer_files(pairs):
    """The inputs of a page that shows these studies."""
    names = [pair.name for pair in pairs]
    return {
        "transfer": expand(TRANSFER_RESULTS, pair=names),
        "transfer_figures": expand(TRANSFER_FIGURES, pair=names),
    }


rule transfer:
    """The transfer-function studies alone: those configured, or else a simulated one."""
    input:
        "reports/transfer.html",
        stamps.transfer_stamps(study, study.pairs),
        stamps.page_stamp(study, "transfer_page"),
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
        stamp=stamps.transfer_figures_stamp(),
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
        stamp=stamps.page_stamp(study, "transfer_page"),
    output:
        "reports/transfer.html",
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
        "../scripts/transfer_page.py"
