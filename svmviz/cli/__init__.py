"""The command line: opens the window, or runs a subcommand without one."""

import os
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    # Our own threads use the cores. Idle BLAS threads would spin on them, and slow each frame.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
    # NumPy reads those settings when it is first imported, so nothing above may import it.
    from svmviz.cli.dispatch import run

    return run(argv)
