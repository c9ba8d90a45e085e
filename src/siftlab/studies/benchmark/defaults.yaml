# The value of each key that the config leaves out.
protocols: [nested]
subject: null  # the first method
datasets: [wine, wdbc, glass, ecoli, hepatitis, german, uci-yeast, libras]
settings:
  classifiers: null  # these two depend on the target type: see settings.py
  metrics: null
  sizes: [5, 10, 20]
  table_size: null  # the largest of `sizes`
  margin: null  # scaled to each metric's scores
  noise_features: 0
  rounds: 1
  inner_folds: 3
methods:
  AutoSelect: {estimator: siftlab.selection.AutoSelect}
  ANOVA: {estimator: siftlab.selection.AnovaF}
  mRMR: {estimator: siftlab.selection.MRMR}
  ReliefF: {estimator: siftlab.selection.ReliefF}
  All: {estimator: siftlab.evaluation.controls.AllFeatures}
  Random: {estimator: siftlab.evaluation.controls.RandomSubset}
