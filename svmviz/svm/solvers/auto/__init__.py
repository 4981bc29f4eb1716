"""The default solver, `auto`, and the solver `smo`, which is the same without pivots.

A fit runs down these files, in this order:

    solver.py         reaches the tolerance, and then calls polish.py and closed_tube.py
    rising_cost.py    leads up to a large C through smaller ones, if solver.py asks for that
    decomposition.py  works in rounds, each on the variables that plans.py chooses
    inner.py          improves those variables with ../smo.py or ../active_set.py
"""
