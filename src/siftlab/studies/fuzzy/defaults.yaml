# What a key takes that the config leaves out, and what the report compares a run with.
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
