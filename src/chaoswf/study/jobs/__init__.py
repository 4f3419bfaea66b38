"""The work of the rules, which the scripts in workflow/scripts call."""
