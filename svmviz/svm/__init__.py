"""The mathematics: kernels, the dual problem, its solvers and the fitted model.

To learn how an SVM is trained, read `plain_smo.py` first: it is the whole method on one page.
The product's own fits begin in `train.py`.
"""
