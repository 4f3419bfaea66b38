# The inputs and resources of the rules in transfer.smk.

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
