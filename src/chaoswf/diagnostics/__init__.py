"""Measures that characterise a series: one a file, each with its curve and its estimate."""
