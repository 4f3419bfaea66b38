"""Figures, findings and the page. It reads datasets and computes no cell."""
