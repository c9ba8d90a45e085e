"""Scores of predictions and of rule sets."""
