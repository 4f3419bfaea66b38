rule stamp:
    """An empty file whose name stands for a product's settings and code."""
    output:
        touch("results/store/stamps/{stage}/{name}/{key}"),
    priority: 50
    localrule: True


# Do not mark its output ancient(): Snakemake then overlooks other changes in the jobs that wait.
rule kernels:
    """Compile once, rather than in each of the jobs that start together."""
    input:
        stamp=lambda wildcards: stamps.kernels_stamp(wildcards.part),
    output:
        touch("results/store/kernels/{part}"),
    log:
        "logs/kernels/{part}.log",
    priority: 50
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=lambda wildcards, attempt: attempt * 1500,
        runtime=half_an_hour,
    script:
        "../scripts/kernels.py"


use rule kernels as solver with:
    output:
        touch("results/store/solvers/{part}"),
    # Series are simulated where Snakemake runs, and compiled code is for one kind of processor.
    localrule: True
