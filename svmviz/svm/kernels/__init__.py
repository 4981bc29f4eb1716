"""The kernels, one to a file and listed in `catalog`, and the code that computes with them."""
