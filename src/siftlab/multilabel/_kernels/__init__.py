"""Compiled kernels of the multi-label methods."""
