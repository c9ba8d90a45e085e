# Merged into config.yaml by `make quick`.
label: "Quick run: a few small data sets and three folds. It shows that siftlab works, not whether the papers hold."
results: results/quick
folds: 3
subgroups:
  datasets: [dermatology]
  methods:
    {FSSD++-match: null, ReliefF-only: null, ANOVA-only: null, FSSD-all: null, MI: null, Random: null,
     MCTS4DM: {repeats: 2}}
streaming:
  datasets: [yeast]
  protocols: [holdout]
  methods:
    {ADNR-literal: null, ADNR-unguarded: null, ADNR-nonpositive: null, ADNR-parent: null,
     GLOCAL: null, LSML: null, MCLS: null, MDDMspc: null, ANOVA: null}
fuzzy:
  datasets: [wine, glass]
  settings: {repeats: 2}
  methods:
    {FDMAR: null, FFRS: null, DNCFS: null, KFCMI-no-core: null, MI: null, Random: null, MI-tuned: null,
     Random-tuned: null}
