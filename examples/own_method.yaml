fuzzy:
  methods:
    ClassGap:
      estimator: examples.own_method.ClassGap
      grid: {n_features: [2, 4, 8]}
