from siftlab.pipeline.generated_files import list_generated_files

# This file never exists. Requesting it adds declare_generated_files, and no other job, to the DAG.
CLEANUP_TARGET = f"{RESULTS}/.cleanup"


# Snakemake deletes the outputs of the jobs in the DAG. Tables and figures depend on the results, so no rule
# declares them, and neither logs nor the results of earlier configs would be deleted.
rule declare_generated_files:
    output:
        CLEANUP_TARGET,
        list_generated_files(RESULTS),


# For any other target, the usual rules apply.
for other_rule in list(workflow.rules):
    if other_rule.name != "declare_generated_files":
        workflow.ruleorder(other_rule.name, "declare_generated_files")
