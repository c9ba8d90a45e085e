studies: [fuzzy]
seed: 0
folds: 2
results: results
fuzzy:
  protocols: [nested]
  datasets: [wine, wdbc]
  settings: {}
  methods:
    FIE: {estimator: siftlab.fuzzy.FIE}
    MI: {estimator: siftlab.evaluation.controls.MutualInformation, params: {n_features: 3}}
