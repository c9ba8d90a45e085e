# Every selector for a class target, on 15 UCI sets and eight wide ones. Pass this file to --configfile.
studies: [benchmark]
results: results/all_selectors
folds: 5
benchmark:
  subject: AutoSelect
  datasets:
    [arrhythmia, automobile, credit-approval, ecoli, statlog-heart, libras, german, hepatitis, horse-colic,
     glass, ionosphere, sonar, wdbc, wine, wpbc,
     colon, glioma, leukemia, lung_small, lymphoma, prostate-ge, warpar10p, yale]
  settings: {classifiers: [kNN, SVM], metrics: [balanced_accuracy], sizes: [10, 20]}
  methods:
    AutoSelect: {estimator: siftlab.selection.AutoSelect}
    ANOVA: {estimator: siftlab.selection.AnovaF}
    MI: {estimator: siftlab.selection.MutualInformation}
    mRMR: {estimator: siftlab.selection.MRMR}
    JMI: {estimator: siftlab.selection.JMI}
    ReliefF: {estimator: siftlab.selection.ReliefF}
    L1: {estimator: siftlab.selection.L1}
    Forest: {estimator: siftlab.selection.ForestImportance}
    SVM-RFE: {estimator: siftlab.selection.SVMRFE}
    MinRank: {estimator: siftlab.subgroups.MinRankEnsemble}
    KFCMI: {estimator: siftlab.fuzzy.KFCMICV}
    FIE: {estimator: siftlab.fuzzy.FIE}
    FRFS: {estimator: siftlab.fuzzy.FRFS}
    FDMAR: {estimator: siftlab.fuzzy.FDMAR}
    FFRS:
      estimator: siftlab.fuzzy.FFRS
      grid:
        epsilon: {start: 0.1, stop: 0.5, step: 0.05}
        lam: {start: 0.1, stop: 0.6, step: 0.1}
    DNCFS:
      estimator: siftlab.fuzzy.DNCFS
      grid:
        delta: {start: 0, stop: 1, step: 0.02}
    All: {estimator: siftlab.evaluation.controls.AllFeatures}
    Random: {estimator: siftlab.evaluation.controls.RandomSubset}
