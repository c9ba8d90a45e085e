# Snakemake applies this profile by itself. With it, the same command resumes a run that was killed.
rerun-incomplete: true
nolock: true  # Snakemake's lock outlives a killed run; pipeline/lifecycle.py takes one that does not
keep-going: true
scheduler: greedy
force-use-threads: true  # a rule only waits for its worker process
max-checksum-file-size: 0  # the stamps of pipeline/manifests.py count by their date alone
