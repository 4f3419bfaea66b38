"""A study: its settings, its plan, the store of what was computed, and what its rules call."""
