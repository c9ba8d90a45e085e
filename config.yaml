# What `snakemake --cores all` runs. docs/running.md explains each key.
studies: [subgroups, streaming, fuzzy]
seed: 0
folds: 10
mirror: null    # a directory of data files to try first; SIFTLAB_MIRROR does the same
strict: false   # true: fail if a data set is unavailable or a method raises
results: results

subgroups:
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

streaming:
  protocols: [nested, holdout]
  # The ten for the paper's claims, then the catalog's other multi-label sets of at most 2,000 rows and 1,100
  # features, except music and enron-meka, which are versions of emotions and enron.
  datasets:
    [arts, business, education, recreation, slashdot, enron, emotions, birds, yeast, genbase,
     cal500, chd49, flags, foodtruck, gpositive-pseaac, image, langlog, plant-pseaac, virus-pseaac,
     water-quality]
  settings:
    curves: [birds, yeast, enron]
    inner_folds: 3
    neighbours: 10
    shuffle: false
  methods:
    ADNR: {estimator: siftlab.multilabel.ADNR}
    ANRS: {estimator: siftlab.multilabel.ANRS}
    SFSCI: {estimator: siftlab.multilabel.SFSCI}
    MDDMspc: {estimator: siftlab.multilabel.MDDM, size_from: ADNR}
    GLOCAL: {estimator: siftlab.multilabel.GLOCAL, size_from: ADNR}
    LLSF: {estimator: siftlab.multilabel.LLSF, size_from: ADNR}
    LSML: {estimator: siftlab.multilabel.LSML, size_from: ADNR}
    MCLS: {estimator: siftlab.multilabel.MCLS, size_from: ADNR}
    # The other interpretations of the redundancy step, on the sets of at most 250,000 values and 300 features.
    ADNR-literal:
      estimator: siftlab.multilabel.ADNR
      role: extra
      params: {redundancy: literal}
      protocols: [holdout]
      datasets: [emotions, birds, yeast, cal500, chd49, flags, foodtruck, water-quality]
    ADNR-unguarded:
      estimator: siftlab.multilabel.ADNR
      role: extra
      params: {redundancy: unguarded}
      protocols: [holdout]
      datasets: [emotions, birds, yeast, cal500, chd49, flags, foodtruck, water-quality]
    ADNR-nonpositive:
      estimator: siftlab.multilabel.ADNR
      role: extra
      params: {redundancy: nonpositive}
      protocols: [holdout]
      datasets: [emotions, birds, yeast, cal500, chd49, flags, foodtruck, water-quality]
    ADNR-parent:
      estimator: siftlab.multilabel.ADNR
      role: extra
      params: {redundancy: parent}
      protocols: [holdout]
      datasets: [emotions, birds, yeast, cal500, chd49, flags, foodtruck, water-quality]
    # The ablations, on the sets of at most 250,000 values.
    ADNR-fixed-k:
      estimator: siftlab.multilabel.ADNR
      role: extra
      params: {n_neighbors: 7}
      protocols: [nested]
      datasets:
        [emotions, birds, yeast, cal500, chd49, flags, foodtruck, gpositive-pseaac, virus-pseaac, water-quality]
    ADNR-no-redundancy:
      estimator: siftlab.multilabel.ADNR
      role: extra
      params: {redundancy: none}
      protocols: [nested]
      datasets:
        [emotions, birds, yeast, cal500, chd49, flags, foodtruck, gpositive-pseaac, virus-pseaac, water-quality]
    All: {estimator: siftlab.evaluation.controls.AllFeatures, role: control}
    Random: {estimator: siftlab.evaluation.controls.RandomSubset, role: control, size_from: ADNR, repeats: 3}
    ANOVA: {estimator: siftlab.evaluation.controls.Anova, role: control, size_from: ADNR}

fuzzy:
  protocols: [paper, nested]
  datasets:
    # The authors' files of the paper's 15 sets, and three of them without the row identifier.
    [kfcmi-anneal, kfcmi-arrhythmia, kfcmi-automobile, kfcmi-credit-approval, kfcmi-ecoli, kfcmi-glass,
     kfcmi-statlog-heart, kfcmi-libras, kfcmi-parkinsons, kfcmi-sick, kfcmi-spambase, kfcmi-waveform, kfcmi-wdbc,
     kfcmi-wine, kfcmi-wpbc, kfcmi-glass-no-id, kfcmi-wdbc-no-id, kfcmi-wpbc-no-id,
     # Their UCI originals.
     anneal, arrhythmia, automobile, credit-approval, ecoli, glass, statlog-heart, libras, parkinsons, sick,
     spambase, waveform, wdbc, wine, wpbc,
     # The catalog's other UCI sets of 100 to 1,000 rows, except australian and cleveland, which repeat the rows
     # of credit-approval and statlog-heart.
     bands, breast-cancer-wisconsin, dermatology, german, hepatitis, horse-colic, ionosphere, lymphography, pima,
     sonar]
  skip_datasets:  # the list for `paper` applies only while `datasets` has one of the authors' files
    paper:
      [anneal, arrhythmia, automobile, credit-approval, ecoli, glass, statlog-heart, libras, parkinsons, sick,
       spambase, waveform, wdbc, wine, wpbc, bands, breast-cancer-wisconsin, dermatology, german, hepatitis,
       horse-colic, ionosphere, lymphography, pima, sonar]
    nested:
      [kfcmi-anneal, kfcmi-arrhythmia, kfcmi-automobile, kfcmi-credit-approval, kfcmi-ecoli, kfcmi-glass,
       kfcmi-statlog-heart, kfcmi-libras, kfcmi-parkinsons, kfcmi-sick, kfcmi-spambase, kfcmi-waveform,
       kfcmi-wdbc, kfcmi-wine, kfcmi-wpbc, kfcmi-glass-no-id, kfcmi-wdbc-no-id, kfcmi-wpbc-no-id]
  settings:
    classifiers: matlab  # the paper's; or standard
    neighbours: 1
    leaf_size: 1
    repeats: 10  # of the cross-validation, under the paper's protocol
    inner_folds: 3
    tuning_rows: 600  # leak-free, a larger training set chooses its grid point on a sample of this size
  methods:
    KFCMI:
      estimator: siftlab.fuzzy.KFCMI
      params: {drop_last: true}
      grid:
        sigma: {start: 0, stop: 1, step: 0.02}
        epsilon: [0.001, 0.0001]
    FIE: {estimator: siftlab.fuzzy.FIE}
    FRFS:
      estimator: siftlab.fuzzy.FRFS
      params: {t_norm: minimum}
    FDMAR: {estimator: siftlab.fuzzy.FDMAR}
    FFRS:
      estimator: siftlab.fuzzy.FFRS
      params: {cutoff: similarity}
      grid:
        epsilon: {start: 0.1, stop: 0.5, step: 0.05}
        lam: {start: 0.1, stop: 0.6, step: 0.1}
    DNCFS:
      estimator: siftlab.fuzzy.DNCFS
      grid:
        delta: {start: 0, stop: 1, step: 0.02}
    FRFS-defect:  # stands for FRFS in the paper's tables, on the three files that have a constant column
      estimator: siftlab.fuzzy.FRFS
      params: {t_norm: minimum, constant_columns: dissimilar}
      role: extra
      protocols: [paper]
      datasets: [kfcmi-anneal, kfcmi-arrhythmia, kfcmi-sick]
    KFCMI-no-core:
      estimator: siftlab.fuzzy.KFCMI
      params: {drop_last: true, use_core: false}
      grid:
        sigma: {start: 0, stop: 1, step: 0.02}
        epsilon: [0.001, 0.0001]
      role: extra
      protocols: [nested]
      datasets:  # those of at most 1,000 rows and 60 features
        [anneal, automobile, credit-approval, ecoli, glass, statlog-heart, parkinsons, wdbc, wine, wpbc, bands,
         breast-cancer-wisconsin, dermatology, german, hepatitis, horse-colic, ionosphere, lymphography, pima, sonar]
    All: {estimator: siftlab.evaluation.controls.AllFeatures, role: control}
    Random: {estimator: siftlab.evaluation.controls.RandomSubset, role: control, size_from: KFCMI, repeats: 3}
    MI: {estimator: siftlab.evaluation.controls.MutualInformation, role: control, size_from: KFCMI}
    Random-tuned:  # 102 grid points, as KFCMI has
      estimator: siftlab.studies.fuzzy.controls.RandomCandidate
      grid: {draw: {start: 1, stop: 102, step: 1}}
      role: control
    MI-tuned:
      estimator: siftlab.studies.fuzzy.controls.TopFraction
      params: {n_steps: 102}
      grid: {step: {start: 1, stop: 102, step: 1}}
      role: control
