NORMALIZED_TABLE = f"{RESULTS}/{{study}}/data/{{dataset}}.normalized.csv"
TABLE_EXPORT_MANIFEST = f"{MANIFESTS}/{{study}}/{{dataset}}.export.json"
FOLD_TABLE = f"{RESULTS}/{{study}}/folds/{{dataset}}/folds.csv"
FOLD_EXPORT_MANIFEST = f"{MANIFESTS}/{{study}}/{{dataset}}.folds.json"


rule export_table:
    """Write a prepared table as CSV: as it is, and imputed and min-max normalized."""
    localrule: True
    input:
        table=ancient(TABLE_PATH),
        stamp=get_stamp(TABLE_EXPORT_MANIFEST, plan.get_export_spec),
    output:
        table=f"{RESULTS}/{{study}}/data/{{dataset}}.prepared.csv",
        normalized=NORMALIZED_TABLE,
        manifest=TABLE_EXPORT_MANIFEST,
    params:
        spec=lambda wildcards: plan.get_export_spec(**wildcards),
    log:
        f"{LOGS}/{{study}}/{{dataset}}.export.log",
    run:
        run_in_worker("export_data", params.spec, input, output, log[0])


rule export_data:
    """Every data set of the config as CSV, the NHANES cohort included."""
    localrule: True
    input:
        [NORMALIZED_TABLE.format(study=study, dataset=dataset) for study, dataset in plan.dataset_entries],


rule export_dataset_folds:
    """Write a data set's folds, each imputed and scaled by its training rows, for MATLAB and R."""
    localrule: True
    input:
        table=ancient(TABLE_PATH),
        stamp=get_stamp(FOLD_EXPORT_MANIFEST, plan.get_fold_export_spec),
    output:
        folds=FOLD_TABLE,
        manifest=FOLD_EXPORT_MANIFEST,
    params:
        spec=lambda wildcards: plan.get_fold_export_spec(**wildcards),
    log:
        f"{LOGS}/{{study}}/{{dataset}}.folds.log",
    run:
        run_in_worker("export_folds", params.spec, input, output, log[0])


rule export_folds:
    """The folds of every data set of the benchmark."""
    localrule: True
    input:
        [FOLD_TABLE.format(study=study, dataset=name) for study, name in plan.dataset_entries if study == "benchmark"],
