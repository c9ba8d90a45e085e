"""The KFCMI paper: fuzzy-rough feature selection."""
