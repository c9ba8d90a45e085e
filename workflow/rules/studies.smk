RECORDS = f"{RESULTS}/{{study}}/experiments/{{dataset}}/{{method}}.json"
TIMINGS = f"{RESULTS}/{{study}}/experiments/{{dataset}}/timings/{{method}}.json"
SUMMARY = f"{RESULTS}/{{study}}/summary.json"
TIDY_FILES = {
    kind: f"{RESULTS}/{{study}}/{kind}.csv" for kind in ("scores", "selections", "rules", "timings", "failures")
}


# The tables and the files that `params` name count by their checksums in the spec, not by their dates.
rule experiment:
    """Run one method on one data set, under every protocol and fold."""
    input:
        table=ancient(TABLE_PATH),
        method_files=lambda wildcards: ancient(list(plan.get_experiment_spec(**wildcards)["input_files"])),
        size_reference=lambda w: expand(
            RECORDS, study=w.study, dataset=w.dataset, method=plan.list_size_references(w.study, w.method)
        ),
        stamp=get_stamp(EXPERIMENT_MANIFEST, plan.get_experiment_spec),
    output:
        records=RECORDS,
        timings=TIMINGS,
        manifest=EXPERIMENT_MANIFEST,
    params:
        spec=lambda wildcards: plan.get_experiment_spec(**wildcards),
    log:
        f"{LOGS}/{{study}}/{{dataset}}/{{method}}.log",
    priority: lambda wildcards: costs.get_priority(**wildcards)
    resources:
        mem_mb=1500,  # three times the peak of the default run's largest job
        runtime=lambda wildcards: costs.get_runtime_minutes(**wildcards),
    run:
        progress.show_status()
        run_experiment_in_worker(params.spec, input, output, log[0])
        progress.record_completion(**wildcards)


rule collect_results:
    """Concatenate a study's experiments into tidy CSV files."""
    localrule: True
    input:
        records=lambda wildcards: expand_experiments(RECORDS, [wildcards.study]),
        timings=lambda wildcards: expand_experiments(TIMINGS, [wildcards.study]),
        stamp=get_stamp(f"{MANIFESTS}/{{study}}/collect.json", plan.get_collect_spec),
    output:
        **TIDY_FILES,
        manifest=f"{MANIFESTS}/{{study}}/collect.json",
    params:
        spec=lambda wildcards: plan.get_collect_spec(wildcards.study),
    log:
        f"{LOGS}/{{study}}/collect.log",
    priority: TOP_PRIORITY
    run:
        run_in_worker("collect", params.spec, input, output, log[0])


# tables/ and figures/ are not directory outputs, because Snakemake would delete a user's files in them.
rule summarize_study:
    """Write a study's tables, figures, verdicts and page."""
    input:
        **TIDY_FILES,
        tables=lambda w: ancient(expand(TABLE_PATH, study=w.study, dataset=plan.list_datasets(w.study))),
        stamp=get_stamp(f"{MANIFESTS}/{{study}}/summary.json", plan.get_summary_spec),
    output:
        summary=SUMMARY,
        page=report(f"{RESULTS}/{{study}}/report.html", caption="../captions/study.rst", category="{study}"),
        manifest=f"{MANIFESTS}/{{study}}/summary.json",
    params:
        spec=lambda wildcards: plan.get_summary_spec(wildcards.study),
    log:
        f"{LOGS}/{{study}}/summarize.log",
    priority: TOP_PRIORITY
    resources:
        mem_mb=2000,
        runtime=15,
    run:
        run_in_worker("summarize", params.spec, input, output, log[0])
        progress.print_page_path(wildcards.study, output.page)


rule extract_exhibit:
    """One table or figure, requested by its path. Which exist depends on the results."""
    localrule: True
    input:
        summary=SUMMARY,
    output:
        file=f"{RESULTS}/{{study}}/{{kind,tables|figures}}/{{name}}",
    log:
        f"{LOGS}/{{study}}/{{kind}}/{{name}}.log",
    run:
        run_in_worker("extract_exhibit", {}, input, output, log[0])


for study in plan.studies:

    rule:
        name:
            study
        localrule: True
        input:
            SUMMARY.format(study=study),
