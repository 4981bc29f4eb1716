"""Checking a learner's answer, without giving the right one away."""
