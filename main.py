"""Starts the app."""

from svmviz.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
