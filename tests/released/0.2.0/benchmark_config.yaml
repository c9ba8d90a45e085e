# Run this with `siftlab reproduce --cores all`, then open results/report.html.
studies: [benchmark]
folds: 5

benchmark:
  subject: Mine
  # `siftlab datasets` lists the catalog. wine and wdbc need no network, nor do the others with siftlab[offline].
  # A file of your own: {name: mine, file: mine.csv, target: outcome, group: patient}
  datasets: [wine, wdbc, glass, ecoli, hepatitis, german, uci-yeast, libras]
  settings:
    classifiers: [kNN, SVM]  # also NB, CART, logistic, forest, or {estimator: ..., params: ...}
    metrics: [balanced_accuracy, f1_macro]  # any of scikit-learn's
    sizes: [3, 5, 10]
    rounds: 2
  methods:
    Mine: {estimator: my_method.Mine}  # to tune it, add grid: {penalty: [0, 0.5, 1]}
    ANOVA: {estimator: siftlab.selection.AnovaF}
    mRMR: {estimator: siftlab.selection.MRMR}
    JMI: {estimator: siftlab.selection.JMI}
    ReliefF: {estimator: siftlab.selection.ReliefF}
    All: {estimator: siftlab.evaluation.controls.AllFeatures}
    Random: {estimator: siftlab.evaluation.controls.RandomSubset}
    # MI: {estimator: siftlab.selection.MutualInformation}
    # L1: {estimator: siftlab.selection.L1}
    # Forest: {estimator: siftlab.selection.ForestImportance}
    # SVM-RFE: {estimator: siftlab.selection.SVMRFE}
    # AutoSelect: {estimator: siftlab.selection.AutoSelect}
    # KFCMI: {estimator: siftlab.fuzzy.KFCMICV}
