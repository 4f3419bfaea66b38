rule networks:
    """Recurrent networks under several optimisers, beside the local and kernel models."""
    input:
        page_target("networks"),
    localrule: True


rule training:
    """Train one network with one optimiser from one seed, and score it."""
    input:
        stamp=stamps.training_stamp(study),
    output:
        "results/networks/{model}_{optimiser}_seed{seed}.nc",
    log:
        "logs/training/{model}_{optimiser}_seed{seed}.log",
    wildcard_constraints:
        model="rnn|lstm",
        optimiser="adam|nadam|sgd|lm",
        seed=r"\d+",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=network_memory,
        runtime=two_hours,
    params:
        task=lambda wildcards: study.networks.task,
        seed=lambda wildcards: study.seed,
        epochs=lambda wildcards: study.networks.epochs,
    script:
        "../scripts/training.py"


rule rival:
    """The local or the kernel model, on the networks' inputs and split."""
    input:
        stamp=stamps.rival_stamp(study),
    output:
        "results/networks/{model}.nc",
    log:
        "logs/rival/{model}.log",
    wildcard_constraints:
        model="|".join(network_runs.RIVALS),
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=network_memory,
        runtime=half_an_hour,
    params:
        task=lambda wildcards: study.networks.task,
        seed=lambda wildcards: study.seed,
    script:
        "../scripts/rival.py"


rule networks_page:
    """The table beside the paper's, the learning curves and the forecasts."""
    input:
        trainings=expand("results/networks/{name}.nc", name=network_runs.trainings(study)),
        rivals=expand("results/networks/{model}.nc", model=network_runs.RIVALS),
        stamp=stamps.page_stamp(study, "networks"),
    output:
        page="reports/networks.html",
        figures=directory("reports/figures/networks"),
    log:
        "logs/networks_page.log",
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=network_memory,
        runtime=half_an_hour,
    params:
        study=lambda wildcards: study,
    script:
        "../scripts/page.py"
