# Merged into config.yaml: KFCMI and its controls on three small sets. It needs no network.
studies: [fuzzy]
results: results/small
folds: 5
fuzzy:
  datasets: [wine, glass, hepatitis]
  methods: {FIE: null, FRFS: null, FDMAR: null, FFRS: null, DNCFS: null, KFCMI-no-core: null}
