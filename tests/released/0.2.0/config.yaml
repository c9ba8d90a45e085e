studies: [subgroups, benchmark]
folds: 2
subgroups:
  datasets: [dermatology]
  methods:
    FSSD++: {estimator: siftlab.subgroups.FSSDPlusPlus}
    MI: {estimator: siftlab.evaluation.controls.MutualInformation, role: control}
benchmark:
  datasets: [wine]
  settings: {classifiers: [kNN], sizes: [2, 3]}
  methods:
    ANOVA: {estimator: siftlab.selection.AnovaF}
