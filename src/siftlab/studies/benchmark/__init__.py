"""A comparison of any selectors, with the exhibits for a paper."""
