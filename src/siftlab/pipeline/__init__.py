"""The config, the job specs and the jobs of the workflow. The rules in workflow/ only connect them."""
