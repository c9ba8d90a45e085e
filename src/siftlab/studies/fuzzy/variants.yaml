# How `snakemake robustness` varies this study. pipeline/variants.py explains the keys.
claim_methods: [KFCMI, FIE, FRFS, FRFS-defect, FDMAR, FFRS, DNCFS, All]
claim_datasets:
  [kfcmi-anneal, kfcmi-arrhythmia, kfcmi-automobile, kfcmi-credit-approval, kfcmi-ecoli, kfcmi-glass,
   kfcmi-statlog-heart, kfcmi-libras, kfcmi-parkinsons, kfcmi-sick, kfcmi-spambase, kfcmi-waveform, kfcmi-wdbc,
   kfcmi-wine, kfcmi-wpbc]
effect_methods: [KFCMI, All]
seeds: 2
seed: &small_sets  # the sets of at most 50 features and 700 rows; the others keep the main run's results
  datasets:
    [kfcmi-automobile, kfcmi-credit-approval, kfcmi-ecoli, kfcmi-glass, kfcmi-statlog-heart, kfcmi-parkinsons,
     kfcmi-wdbc, kfcmi-wine, kfcmi-wpbc, automobile, credit-approval, ecoli, glass, statlog-heart, parkinsons,
     wdbc, wine, wpbc, bands, breast-cancer-wisconsin, dermatology, hepatitis, horse-colic, ionosphere,
     lymphography]
interpretation:
  KFCMI keeps its last feature:
    <<: *small_sets
    methods: {KFCMI: {params: {drop_last: false}}}
evaluator:
  standard classifiers:
    <<: *small_sets
    settings: {classifiers: standard, neighbours: 3, repeats: 1}
