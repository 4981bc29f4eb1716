"""Five folds on the 11 × 10 grid with 1,000 points, beside GridSearchCV on all cores."""

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from benchmarks.measure import heading, line, ms, typical
from svmviz.analysis.scoring.tuning import Search
from svmviz.scene.datasets import catalog

heading("Tuning", "Data", "GridSearchCV", "Ours", "Ratio", "Largest difference in a score")
small = catalog.build("moons", 600)
Search(small).run()
GridSearchCV(SVC(), {"C": [1, 2]}, n_jobs=-1).fit(small.xy, small.places)  # starts its workers
for name, noise in (("two-lines", None), ("moons", 0.3), ("spirals", 0.25)):
    scene = catalog.build(name, 1000, noise, seed=4)
    search = Search(scene)
    grid = GridSearchCV(
        SVC(), {"C": search.values, "gamma": search.gammas}, cv=search.folds, n_jobs=-1, refit=False
    )
    # The peer goes first, as one of its workers may still be starting and would take a core.
    theirs = typical(lambda grid=grid, scene=scene: grid.fit(scene.xy, scene.places), 5)
    ours = typical(search.run, budget=2)
    difference = np.abs(grid.cv_results_["mean_test_score"].reshape(11, 10).T - search.scores).max()
    line(name, ms(theirs), ms(ours), f"{theirs / ours:.1f}×", f"{difference:.3f}")
