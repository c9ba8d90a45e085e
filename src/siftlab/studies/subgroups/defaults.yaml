# The value of each key that the config leaves out. The report compares a run with these.
protocols: [paper, nested]
# The paper's eight, then the catalog's other two-class UCI sets of at most 4,000 rows, except australian,
# which has the rows of credit-approval.
datasets:
  [abalone, adult, automobile, credit-approval, dermatology, mushroom, sonar, nhanes,
   bands, breast-cancer-wisconsin, german, hepatitis, horse-colic, ionosphere, labor, parkinsons, pima, sick,
   statlog-heart, wdbc, wpbc]
settings:
  n_features: {default: 10, abalone: 5, nhanes: 6}
  inner_folds: 3
  rules: all
methods:
  FSSD:
    estimator: siftlab.subgroups.FSSD
  FSSD++:
    estimator: siftlab.subgroups.FSSDPlusPlus
    params:
      ranker:
        estimator: siftlab.subgroups.MinRankEnsemble
        params:
          rankers:
            - {estimator: siftlab.subgroups.ReliefF}
            - {estimator: siftlab.subgroups.AnovaF, params: {nominal: codes}}
  FSSD++-match:
    estimator: siftlab.subgroups.FSSDPlusPlus
    role: extra
    datasets: [abalone, adult, automobile, credit-approval, dermatology, mushroom, sonar, nhanes]
    params:
      ranker:
        estimator: siftlab.subgroups.MinRankEnsemble
        params:
          rankers:
            - {estimator: siftlab.subgroups.MatchCount}
            - {estimator: siftlab.subgroups.AnovaF, params: {nominal: codes}}
  ReliefF-only:
    estimator: siftlab.subgroups.FSSDPlusPlus
    role: extra
    protocols: [nested]
    params: {ranker: {estimator: siftlab.subgroups.ReliefF}}
  ANOVA-only:
    estimator: siftlab.subgroups.FSSDPlusPlus
    role: extra
    protocols: [nested]
    params: {ranker: {estimator: siftlab.subgroups.AnovaF, params: {nominal: codes}}}
  MCTS4DM:
    estimator: siftlab.subgroups.MCTS4DM
    repeats: 10
  FSSD-all:
    estimator: siftlab.subgroups.FSSD
    role: control
    params: {n_features: null}
  Random: {estimator: siftlab.evaluation.controls.RandomSubset, role: control, repeats: 3}
  MI: {estimator: siftlab.evaluation.controls.MutualInformation, role: control}
