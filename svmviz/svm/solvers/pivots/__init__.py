"""The parts of the active-set method, which `active_set.py` describes and runs."""
