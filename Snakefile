import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

IS_DELETING = "--delete-all-output" in sys.argv


configfile: "config.yaml" if Path("config.yaml").exists() else f"{workflow.basedir}/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/robustness.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/export.smk"


if IS_DELETING:

    include: "workflow/rules/cleanup.smk"


rule all:
    default_target: True
    localrule: True
    input:
        CLEANUP_TARGET if IS_DELETING else [f"{RESULTS}/report.html", f"{RESULTS}/datasets.csv"],
