"""Compiled kernels of the classifiers that score feature subsets."""
