# Series, cells, cubes, figures and a report, for the study that the config describes.

from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from chaoswf.study.locations import CONFIG, WORKFLOW
from chaoswf.study.settings.loading import is_whole_study
from chaoswf.study.settings.misreadings import check_yaml

min_version("9.10")

# A config that says what to study inherits nothing from the default one.
default = CONFIG if CONFIG.exists() else WORKFLOW / CONFIG
inherited = [] if is_whole_study(config, workflow.config_settings.config) else [default]
try:
    check_yaml(*workflow.configfiles, *inherited)
except ValueError as error:
    raise WorkflowError(str(error)) from None

if inherited:

    configfile: str(default)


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
        [page_target(page) for page in study.pages],
    localrule: True
