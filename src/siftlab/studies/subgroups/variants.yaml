# How `snakemake robustness` varies this study. pipeline/variants.py explains the keys.
claim_methods: [FSSD, FSSD++, MCTS4DM]
claim_datasets: [abalone, adult, automobile, credit-approval, dermatology, mushroom, sonar, nhanes]
effect_methods: [FSSD, FSSD++]
seeds: 2
interpretation:
  ReliefF as a match count:
    methods:
      FSSD++:
        params:
          ranker:
            estimator: siftlab.subgroups.MinRankEnsemble
            params:
              rankers:
                - {estimator: siftlab.subgroups.MatchCount}
                - {estimator: siftlab.subgroups.AnovaF, params: {nominal: codes}}
  ANOVA by category:
    methods: {FSSD++: {params: {ranker: null}}}
evaluator:
  best first rules: {settings: {rules: best first}}
