"""The kernels, and the compiled loops that compute them."""
