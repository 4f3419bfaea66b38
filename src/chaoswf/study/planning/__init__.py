"""What the Snakefile works out before any job starts. It loads no heavy library."""
