"""The HTML page: its tables, its sections and its template."""
