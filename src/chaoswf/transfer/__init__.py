"""Transfer functions: an output explained by an input, as river flow is by rain."""
