"""Single panels, each drawn on the axes that it is given."""
