"""One module for each rule. `workers.run_in_worker` calls its `run_job(spec, inputs, outputs)`.

`run_job` may return the paths that it wrote in addition to the rule's declared outputs.
"""
