"""Kernels of other kinds, which show whether the cost model generalises."""
