"""The numbers that figures and tables show. Nothing here loads matplotlib."""
