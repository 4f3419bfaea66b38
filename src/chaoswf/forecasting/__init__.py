"""Backtests, the automatic choice of a model, and intervals."""
