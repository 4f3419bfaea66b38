"""Delay vectors and the search for their nearest neighbours."""
