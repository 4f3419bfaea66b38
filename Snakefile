# Series, cells, cubes, figures and a report, for the study that the config describes.

from snakemake.utils import min_version

from chaoswf.study.locations import CONFIG, WORKFLOW

min_version("9.10")

# A config with data of its own is a whole study, and inherits nothing from the default one.
if "series" not in config and "transfer" not in config:

    configfile: str(CONFIG if CONFIG.exists() else WORKFLOW / CONFIG)


report: "workflow/report/study.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/preparation.smk"
include: "workflow/rules/series.smk"
include: "workflow/rules/predictions.smk"
include: "workflow/rules/transfer.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/networks.smk"
include: "workflow/rules/hybrid.smk"


rule all:
    default_target: True
    input:
        page_target("index"),
    localrule: True
