"""The usual way: scikit-learn refits, predicts a 200×200 grid, and matplotlib redraws."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn import svm

from benchmarks.measure import typical
from svmviz.scene.scene import Scene

NAMES = {
    "c-svc": "SVC",
    "nu-svc": "NuSVC",
    "one-class": "OneClassSVM",
    "svr": "SVR",
    "nu-svr": "NuSVR",
}


def frame_time(scene: Scene, budget: float = 2.0) -> float:
    """Drawn off screen, which spares the peer the cost of reaching the display."""
    settings, xy, labels = scene.settings, scene.scaled(scene.xy), scene.places
    x = xy if scene.draws_its_inputs else scene.x
    parameters = {name: getattr(settings, name) for name in settings.parameters}
    model = getattr(svm, NAMES[settings.type])(kernel=settings.kernel, **parameters)
    canvas = FigureCanvasAgg(Figure(figsize=(10, 7), dpi=100))
    axes = canvas.figure.subplots()
    xs, ys = (np.linspace(xy[:, k].min() - 1, xy[:, k].max() + 1, 200) for k in (0, 1))
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    if not scene.draws_its_inputs:  # The grid is a slice, whose rows are built outside the timing.
        grid = scene.inputs(grid * scene.spread + scene.mean)

    def frame() -> None:
        axes.clear()
        if settings.regresses:
            curve = model.fit(xy[:, :1], xy[:, 1]).predict(xs[:, None])
            axes.fill_between(xs, curve - settings.epsilon, curve + settings.epsilon, alpha=0.2)
            axes.plot(xs, curve)
        else:
            values = model.fit(x, labels).decision_function(grid).reshape(200, 200)
            axes.imshow(
                values, extent=(xs[0], xs[-1], ys[0], ys[-1]), origin="lower", cmap="coolwarm"
            )
            axes.contour(xs, ys, values, [-1, 0, 1] if settings.classifies else [0], colors="k")
        axes.scatter(*xy.T, c=labels, s=16)
        axes.scatter(*xy[model.support_].T, marker="*")
        canvas.draw()

    if len(xy) <= 2000:
        frame()
    return typical(frame, budget)
