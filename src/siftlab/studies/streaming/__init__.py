"""The ADNR paper: multi-label streaming feature selection."""
