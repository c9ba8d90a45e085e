# The value of each key that the config leaves out. The report compares a run with these.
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
