"""Checked input, users' files and error measures."""
