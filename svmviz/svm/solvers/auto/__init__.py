"""The default solver, `auto`, and the solver `smo`, which is the same without pivots.

A fit runs down these files, in this order:

    solver.py         reaches the tolerance, and then calls polish.py and closed_tube.py
    decomposition.py  works in rounds, each on the variables that plans.py chooses
    inner.py          improves those variables with ../smo.py or ../active_set.py
"""
