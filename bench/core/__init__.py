"""The kernels that the translator was designed around."""
