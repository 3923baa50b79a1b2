"""Asks the `muniverse` on PATH and PYTHONPATH what it does. The writer stores the answers, and tests compare them."""
