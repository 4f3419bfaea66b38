# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# The default study: the prediction figures of the thesis that README.md cites, by their numbers.
# config/README.md describes every key.
seed: 2009
realisations: 30

series:
  - {name: henon, system: henon, length: 6000, test: 1000, horizon: 20}
  - {name: lorenz, system: lorenz, dt: 0.01, length: 20000, test: 5000, horizon: 200}
  - {name: mg17, system: mackey_glass, delay: 17, length: 20000, test: 5000, horizon: 200}
  - {name: mg30, system: mackey_glass, delay: 30, length: 20000, test: 5000, horizon: 200}
  - {name: mg100, system: mackey_glass, delay: 100, length: 20000, test: 5000, horizon: 200}
  # Controls, which are diagnosed and not predicted (1.5 to 1.7).
  - {name: sine, system: sine, length: 2000}
  - {name: noise, system: white_noise, length: 2000}

sweeps:
  # Error against horizon, with a curve for each window (3.18 to 3.20, 3.22, 3.24 to 3.26).
  - {name: henon_window, series: henon, window: [{from: 1, to: 9}, 12, 16, 24], tau: [1, 3],
     k: [8, 32], q: [0, 2], show: [1, 2, 4, 8]}
  - {name: lorenz_window, series: lorenz, window: [4, 10, 20, 40, 60, 100], tau: [1, 2], k: 16, q: 0,
     show: [13, 40, 100]}
  - {name: mg17_window, series: mg17, window: [5, 20, 30, 40, 60, 100], tau: 5, k: 16, q: [0, 5]}
  - {name: mg30_window, series: mg30, window: [10, 20, 30, 50, 80, 120], tau: 5, k: 16, q: [0, 5]}
  - {name: mg100_window, series: mg100, window: [25, 50, 100, 150, 200, 300], tau: 5, k: 16,
     q: [0, 5]}

  # Error against q, with a curve for each horizon (3.21, 3.23, 3.27).
  - {name: henon_q, series: henon, window: 6, tau: 1, k: [16, 32], q: {from: 0, to: 7},
     show: [1, 2, 4, 8]}
  - {name: lorenz_q, series: lorenz, window: 20, tau: 1, k: [16, 32], q: {from: 0, to: 8},
     show: [1, 13, 40, 100]}
  - {name: mg17_q, series: mg17, window: 40, tau: 5, k: [16, 64], q: {from: 0, to: 9}}
  - {name: mg30_q, series: mg30, window: 50, tau: 5, k: [16, 64], q: {from: 0, to: 11}}
  - {name: mg100_q, series: mg100, window: 150, tau: 10, k: [16, 64], q: {from: 0, to: 16}}

  # Error against horizon at one window, with a curve for each tau (3.28 to 3.32).
  - {name: henon_tau, series: henon, window: 6, tau: [1, 2, 3, 6], k: [16, 32], q: 0,
     show: [1, 2, 4, 8]}
  - {name: lorenz_tau, series: lorenz, window: [40, 100], tau: [1, 2, 5, 10, 20], k: 16, q: [0, 1],
     show: [13, 40, 100]}
  - {name: mg17_tau, series: mg17, window: [50, 200], tau: [1, 2, 5, 10, 25, 50], k: [16, 32], q: 0}
  - {name: mg30_tau, series: mg30, window: [50, 200], tau: [1, 2, 5, 10, 25, 50], k: [16, 32], q: 0}
  - {name: mg100_tau, series: mg100, window: [50, 200], tau: [1, 2, 5, 10, 25, 50], k: [16, 32],
     q: 0}

  # Whether equal windows forecast alike once m > 2D + 1. With D = 10, that is beyond the map.
  - {name: mg100_equal_windows, series: mg100, window: [60, 100, 140, 200], tau: [1, 2, 4, 5],
     k: 16, q: 0, show: [8, 75, 95]}

  # Maps over m and tau (3.33 to 3.35), with the error against window and the best window.
  - {name: lorenz_map, series: lorenz, m: {from: 2, to: 20}, tau: {from: 1, to: 20}, k: 16, q: 0,
     show: [13, 40, 100]}
  - {name: mg30_map, series: mg30, m: {from: 2, to: 20}, tau: {from: 1, to: 20}, k: 16, q: 0,
     show: [8, 27]}
  - {name: mg100_map, series: mg100, m: {from: 2, to: 20}, tau: {from: 1, to: 20}, k: 16, q: 0,
     show: [8, 75, 95]}

  # Maps of local linear models.
  - {name: lorenz_linear_map, series: lorenz, m: {from: 2, to: 10}, tau: {from: 2, to: 20, step: 2},
     k: 16, q: 2, show: [13, 40, 100]}
  - {name: mg30_linear_map, series: mg30, m: {from: 4, to: 12}, tau: {from: 2, to: 20, step: 2},
     k: 16, q: 4, show: [8, 27]}

  # Noise and length.
  - {name: mg30_noise, series: mg30, m: 8, tau: 5, k: 32, q: [0, 2, 4], noise: [0, 0.05, 0.1],
     length: [10000, 20000]}

  # One model for each horizon, against a one-step model that is fed its own forecasts.
  - {name: mg30_strategy, series: mg30, m: 6, tau: 6, k: 16, q: [0, 4], strategy: [direct, iterated]}
