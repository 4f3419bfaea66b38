"""Recurrent networks, and the methods that train them."""
