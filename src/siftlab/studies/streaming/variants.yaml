# How `snakemake robustness` varies this study. pipeline/variants.py explains the keys.
claim_methods: [ADNR, ANRS, SFSCI, MDDMspc, GLOCAL, LLSF, LSML, MCLS]
claim_datasets: [arts, business, education, recreation, slashdot, enron, emotions, birds, yeast, genbase]
effect_methods: [ADNR, All]
seeds: 2
# Only the sets of at most 700 rows are run again; the others take most of the study's time.
seed:
  settings: {shuffle: true}
  datasets: &small
    [emotions, birds, genbase, cal500, chd49, flags, foodtruck, gpositive-pseaac, virus-pseaac]
interpretation:
  SFSCI as its abstract:
    methods: {SFSCI: {params: {reading: abstract}}}
    datasets: [emotions, birds]
  LSML's penalties swapped:
    methods: {LSML: {params: {lambda2: 1.0e-5, lambda3: 1.0e-3}}}
    datasets: [emotions, birds, genbase]
evaluator:
  20 neighbours: {settings: {neighbours: 20}, datasets: *small}
