"""One-vs-one with many classes, where the pairs share their kernel values and their arrays.

`batch.py` hands the pairs to the compiled loop in `loop.py`, a tile of the kernel matrix at a time.
`machines.py` makes a `Machine` of a pair's numbers when someone asks for it.
"""
