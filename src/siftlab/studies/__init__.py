"""One package for each study, and the verdicts, effect sizes and exhibits that all studies share."""
