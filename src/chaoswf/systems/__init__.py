"""Maps, flows and delay equations, and seeded realisations of them."""
