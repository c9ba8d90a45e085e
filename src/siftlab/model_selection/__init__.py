"""Splitting, fitting and scoring, shared by every study, command and self-validating estimator.

task -> splitter -> cross_validate -> fold (preprocessed on its training rows) -> adapter -> evaluator
"""
