"""Whole figures, a module for each kind of result, and the folders that hold them."""
