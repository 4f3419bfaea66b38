"""From a grid of cells to their prediction errors."""
