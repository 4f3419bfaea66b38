# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# A small study, to check an installation or a cluster.
seed: 2009
realisations: 2

series:
  - {name: henon, system: henon, length: 1500, test: 300, horizon: 10}
  - {name: lorenz, system: lorenz, dt: 0.05, length: 2000, test: 400, horizon: 20}

sweeps:
  - {name: henon_window, series: henon, window: [1, 2, 4], tau: [1, 2], k: 8, q: [0, 2]}
  - {name: lorenz_map, series: lorenz, m: {from: 2, to: 5}, tau: {from: 1, to: 4}, k: 8, q: 0,
     show: [5, 20]}
  # This one leaves tau to the diagnostics.
  - {name: lorenz_noise, series: lorenz, m: 3, k: 16, q: 0, noise: [0, 0.1]}
