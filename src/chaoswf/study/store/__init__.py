"""The cache of what a study has computed, and the scoring of cells through it."""
