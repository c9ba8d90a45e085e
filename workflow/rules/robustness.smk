VARIANT_RECORDS = f"{RESULTS}/robustness/{{study}}/{{run}}/{{dataset}}.json"
VARIANT_MANIFEST = f"{MANIFESTS}/robustness/{{study}}/{{run}}/{{dataset}}.json"


rule run_variant:
    """Run the methods that one variant affects, on one data set."""
    input:
        table=ancient(TABLE_PATH),
        stamp=get_stamp(VARIANT_MANIFEST, plan.get_variant_spec),
    output:
        records=VARIANT_RECORDS,
        manifest=VARIANT_MANIFEST,
    params:
        spec=lambda wildcards: plan.get_variant_spec(**wildcards),
    log:
        f"{LOGS}/robustness/{{study}}/{{run}}/{{dataset}}.log",
    resources:
        mem_mb=2000,
        runtime=60,
    run:
        run_in_worker("variant", params.spec, input, output, log[0])


rule evaluate_variants:
    """Check every claim, and estimate each headline effect, under every variant."""
    input:
        tidy=expand(list(TIDY_FILES.values()), study=plan.paper_studies),
        variants=lambda wildcards: [
            VARIANT_RECORDS.format(study=study, run=run, dataset=dataset)
            for study, run, dataset in plan.list_variant_jobs()
        ],
        stamp=get_stamp(ROBUSTNESS_MANIFEST, plan.get_robustness_spec),
    output:
        verdicts=f"{RESULTS}/robustness.csv",
        effects=f"{RESULTS}/robustness_effects.csv",
        svg=f"{RESULTS}/robustness.svg",
        pdf=f"{RESULTS}/robustness.pdf",
        summary=f"{RESULTS}/robustness/summary.json",
        manifest=ROBUSTNESS_MANIFEST,
    params:
        spec=lambda wildcards: plan.get_robustness_spec(),
    log:
        f"{LOGS}/robustness.log",
    resources:
        mem_mb=4000,
        runtime=15,
    run:
        run_in_worker("robustness", params.spec, input, output, log[0])
