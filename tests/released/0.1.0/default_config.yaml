# What `snakemake --cores all` runs. docs/running.md explains each key.
studies: [subgroups, streaming, fuzzy]
seed: 0
folds: 10
mirror: null    # a folder of data files to try first; SIFTLAB_MIRROR does the same
strict: false   # true: fail if a data set is unavailable or a method raises
results: results

subgroups:
  protocols: [paper, nested]
  datasets: [abalone, adult, automobile, credit-approval, dermatology, mushroom, sonar, nhanes]
  settings:
    n_features: {default: 10, abalone: 5, nhanes: 6}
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
      params:
        ranker:
          estimator: siftlab.subgroups.MinRankEnsemble
          params:
            rankers:
              - {estimator: siftlab.subgroups.MatchCount}
              - {estimator: siftlab.subgroups.AnovaF, params: {nominal: codes}}
    MCTS4DM:
      estimator: siftlab.subgroups.MCTS4DM
      repeats: 10
    FSSD-all:
      estimator: siftlab.subgroups.FSSD
      role: control
      params: {n_features: null}
    Random: {estimator: siftlab.evaluation.controls.RandomSubset, role: control, repeats: 3}
    MI: {estimator: siftlab.evaluation.controls.MutualInformation, role: control}

streaming:
  protocols: [nested, holdout]
  datasets: [arts, business, education, recreation, slashdot, enron, emotions, birds, yeast, genbase]
  settings:
    curves: [birds, yeast, enron]
  methods:
    ADNR: {estimator: siftlab.multilabel.ADNR}
    ANRS: {estimator: siftlab.multilabel.ANRS}
    SFSCI: {estimator: siftlab.multilabel.SFSCI}
    MDDMspc: {estimator: siftlab.multilabel.MDDM, size_from: ADNR}
    GLOCAL: {estimator: siftlab.multilabel.GLOCAL, size_from: ADNR}
    LLSF: {estimator: siftlab.multilabel.LLSF, size_from: ADNR}
    LSML: {estimator: siftlab.multilabel.LSML, size_from: ADNR}
    MCLS: {estimator: siftlab.multilabel.MCLS, size_from: ADNR}
    ADNR-unguarded:
      estimator: siftlab.multilabel.ADNR
      role: extra
      params: {redundancy: unguarded}
      protocols: [holdout]
      datasets: [emotions, birds, yeast]
    ADNR-nonpositive:
      estimator: siftlab.multilabel.ADNR
      role: extra
      params: {redundancy: nonpositive}
      protocols: [holdout]
      datasets: [emotions, birds, yeast]
    All: {estimator: siftlab.evaluation.controls.AllFeatures, role: control}
    Random: {estimator: siftlab.evaluation.controls.RandomSubset, role: control, size_from: ADNR, repeats: 3}
    ANOVA: {estimator: siftlab.evaluation.controls.Anova, role: control, size_from: ADNR}

fuzzy:
  protocols: [paper, nested]
  datasets:
    [arrhythmia, automobile, credit-approval, ecoli, statlog-heart, libras, german, hepatitis, horse-colic,
     glass, ionosphere, sonar, wdbc, wine, wpbc]
  settings:
    inner_folds: 3
  methods:
    KFCMI:
      estimator: siftlab.fuzzy.KFCMI
      params: {drop_last: true}
      grid:
        sigma: {start: 0, stop: 1, step: 0.02}
        epsilon: [0.001, 0.0001]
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
    All: {estimator: siftlab.evaluation.controls.AllFeatures, role: control}
    Random: {estimator: siftlab.evaluation.controls.RandomSubset, role: control, size_from: KFCMI, repeats: 3}
    MI: {estimator: siftlab.evaluation.controls.MutualInformation, role: control, size_from: KFCMI}
