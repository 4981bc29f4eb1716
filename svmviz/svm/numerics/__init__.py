"""Compiling, threads, memory and linear algebra. Nothing here knows of an SVM."""
