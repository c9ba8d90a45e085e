executor: slurm
jobs: 50
latency-wait: 30
# Most experiments take seconds, so each Slurm job runs several.
groups:
  experiment: experiments
group-components:
  experiments: 8
# The executor runs a group's jobs one at a time. With one core, the group requests the sum of their times.
cores: 1
