"""Forecasting models, behind one interface."""
