rule write_report:
    """Write the page, the verdicts and the effect sizes."""
    localrule: True
    input:
        summaries=expand(SUMMARY, study=plan.studies),
        robustness=lambda wildcards: [rules.evaluate_variants.output.summary] if is_robustness_reported() else [],
        stamp=get_stamp(REPORT_MANIFEST, get_report_spec),
    output:
        page=report(f"{RESULTS}/report.html", caption="../captions/report.rst", category="overview"),
        claims=report(f"{RESULTS}/claims.csv", caption="../captions/claims.rst", category="overview"),
        effects=report(f"{RESULTS}/effects.csv", caption="../captions/effects.rst", category="overview"),
        manifest=REPORT_MANIFEST,
    params:
        spec=lambda wildcards: get_report_spec(),
    log:
        f"{LOGS}/report.log",
    run:
        run_in_worker("report", params.spec, input, output, log[0])


rule robustness:
    """The report with the robustness study."""
    localrule: True
    input:
        rules.write_report.output.page,
        rules.list_datasets.output.table,


# It declares no output, because Snakemake would delete a committed file before the job.
rule findings:
    """Rewrite docs/findings.md and the README's verdicts, from a complete run of the default config."""
    localrule: True
    input:
        none=require_default_config,
        page=rules.write_report.output.page,
        summaries=expand(SUMMARY, study=plan.studies),
        robustness=rules.evaluate_variants.output.summary,
        robustness_figure=rules.evaluate_variants.output.svg,
        timings=lambda wildcards: expand_experiments(TIMINGS, plan.studies),
    params:
        spec=lambda wildcards: get_report_spec(),
    log:
        f"{LOGS}/findings.log",
    run:
        run_in_worker("publish", params.spec, input, {}, log[0])
