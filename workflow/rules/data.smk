rule download_dataset:
    """Find a verified copy of each file of a catalog data set. An unavailable set stops nothing."""
    localrule: True
    input:
        stamp=get_dataset_stamp,
    output:
        receipt=RECEIPT_PATH,
    params:
        entry=lambda wildcards: plan.get_prepare_spec(**wildcards)["entry"],
    log:
        f"{LOGS}/{{study}}/{{dataset}}.download.log",
    priority: TOP_PRIORITY
    run:
        progress.show_status(f"fetching {wildcards.dataset}")
        download_dataset(params.entry, plan.config["mirror"], output.receipt, log[0])


rule prepare_dataset:
    """Read the raw files into a typed table."""
    localrule: True
    input:
        raw=get_raw_input,
        stamp=get_dataset_stamp,
    output:
        table=TABLE_PATH,
        status=STATUS_PATH,
    params:
        spec=lambda wildcards: plan.get_prepare_spec(**wildcards),
    log:
        f"{LOGS}/{{study}}/{{dataset}}.log",
    priority: TOP_PRIORITY
    run:
        run_in_worker("prepare", params.spec | plan.source_options, input, output, log[0])


# Join the survey's fifteen tables, and apply the exclusions that give the hearing cohort.
use rule prepare_dataset as prepare_nhanes_cohort with:
    wildcard_constraints:
        dataset="nhanes",


ruleorder: prepare_nhanes_cohort > prepare_dataset


checkpoint list_datasets:
    """List each data set with its status, source and checksum."""
    localrule: True
    input:
        statuses=[STATUS_PATH.format(study=study, dataset=dataset) for study, dataset in plan.dataset_entries],
        stamp=get_stamp(f"{MANIFESTS}/datasets.json", plan.get_dataset_list_spec, wait=False),
    output:
        table=f"{RESULTS}/datasets.csv",
        manifest=f"{MANIFESTS}/datasets.json",
    params:
        spec=lambda wildcards: plan.get_dataset_list_spec(),
    log:
        f"{LOGS}/datasets.log",
    priority: TOP_PRIORITY
    run:
        run_in_worker("list_datasets", params.spec, input, output, log[0])
