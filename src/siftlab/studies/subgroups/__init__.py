"""The FSSD++ paper: subgroup discovery on ranked columns."""
