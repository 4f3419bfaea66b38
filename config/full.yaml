# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# A study as large as the thesis's: over 1,100 Hénon, 8,000 Lorenz and 20,000 Mackey-Glass cells,
# with every length, noise level, sampling step, k, q and tau of its grid.
seed: 2009
realisations: 30

series:
  - {name: henon, system: henon, length: 16000, test: 1000, horizon: 20}
  - {name: lorenz, system: lorenz, dt: 0.01, length: 35000, test: 5000, horizon: 200}
  - {name: lorenz_coarse, system: lorenz, dt: 0.1, length: 20000, test: 5000, horizon: 200}
  - {name: mg17, system: mackey_glass, delay: 17, length: 20000, test: 5000, horizon: 200}
  - {name: mg30, system: mackey_glass, delay: 30, length: 20000, test: 5000, horizon: 200}
  - {name: mg100, system: mackey_glass, delay: 100, length: 20000, test: 5000, horizon: 200}
  # The shortest length needs a shorter test part, and so series of its own.
  - {name: mg17_short, system: mackey_glass, delay: 17, length: 5000, test: 2500, horizon: 200}
  - {name: mg30_short, system: mackey_glass, delay: 30, length: 5000, test: 2500, horizon: 200}
  - {name: mg100_short, system: mackey_glass, delay: 100, length: 5000, test: 2500, horizon: 200}

sweeps:
  - {name: lorenz_map, series: lorenz, m: {from: 2, to: 20}, tau: {from: 1, to: 20}, k: 16, q: 0,
     noise: &noise [0, 0.05, 0.1], length: 20000, show: [13, 40, 100]}
  - {name: mg30_map, series: mg30, m: {from: 2, to: 20}, tau: {from: 1, to: 20}, k: 16, q: 0,
     noise: *noise, show: [8, 27]}
  - {name: mg100_map, series: mg100, m: {from: 2, to: 20}, tau: {from: 1, to: 20}, k: 16, q: 0,
     noise: *noise, show: [8, 75, 95]}

  - {name: henon_short_windows, series: henon, window: {from: 1, to: 9}, tau: {from: 1, to: 8},
     k: [8, 16, 32], q: {from: 0, to: 5}, length: &henon_lengths [2000, 6000, 16000]}
  - {name: henon_long_windows, series: henon, window: [12, 16, 24], tau: [1, 2, 3, 4, 6, 8, 12, 24],
     k: 16, q: {from: 0, to: 5}, length: *henon_lengths}

  - {name: lorenz_models, series: lorenz, m: 5, tau: 8, k: [{from: 1, to: 32}, 64],
     q: {from: 0, to: 5}, noise: *noise, length: &lorenz_lengths [10000, 20000, 35000]}
  - {name: lorenz_delays, series: lorenz, m: 8, tau: [{from: 1, to: 20}, 25, 50], k: [12, 16],
     q: {from: 0, to: 8}, noise: *noise, length: *lorenz_lengths}
  - {name: lorenz_windows, series: lorenz, window: [10, 20, 40, 60, 80, 100], tau: [2, 5, 10], k: 16,
     q: {from: 0, to: 8}, noise: *noise, length: *lorenz_lengths}
  - {name: lorenz_coarse, series: lorenz_coarse, m: [3, 4, 6, 8], tau: [1, 2], k: [16, 32],
     q: {from: 0, to: 8}, noise: *noise, length: [10000, 20000]}

  - {name: mg17_models, series: mg17, m: 16, tau: 3, k: &mg_k [8, 10, 12, 16, 20, 32, 64],
     q: {from: 0, to: 16}, noise: *noise, length: &mg_lengths [10000, 20000]}
  - {name: mg17_delays, series: mg17, m: 8, tau: &mg_delays [{from: 1, to: 20}, 25, 40, 50, 100],
     k: [8, 16], q: {from: 0, to: 8}, noise: *noise, length: *mg_lengths}
  - {name: mg17_windows, series: mg17, window: [5, 10, 20, 30, 50, 100, 150, 200], tau: [5, 10],
     k: 16, q: {from: 0, to: 15}, noise: *noise, length: *mg_lengths}
  - {name: mg17_short, series: mg17_short, m: 8, tau: *mg_delays, k: [10, 12, 20],
     q: {from: 0, to: 8}, noise: *noise}

  - {name: mg30_models, series: mg30, m: 16, tau: 4, k: *mg_k, q: {from: 0, to: 16},
     noise: *noise, length: *mg_lengths}
  - {name: mg30_delays, series: mg30, m: 8, tau: *mg_delays, k: [8, 16], q: {from: 0, to: 8},
     noise: *noise, length: *mg_lengths}
  - {name: mg30_windows, series: mg30, window: [10, 20, 30, 50, 80, 100, 150, 200], tau: [5, 10],
     k: 16, q: {from: 0, to: 15}, noise: *noise, length: *mg_lengths}
  - {name: mg30_short, series: mg30_short, m: 8, tau: *mg_delays, k: [10, 12, 20],
     q: {from: 0, to: 8}, noise: *noise}

  - {name: mg100_models, series: mg100, m: 16, tau: 7, k: *mg_k, q: {from: 0, to: 16},
     noise: *noise, length: *mg_lengths}
  - {name: mg100_delays, series: mg100, m: 8, tau: *mg_delays, k: [8, 16], q: {from: 0, to: 8},
     noise: *noise, length: *mg_lengths}
  - {name: mg100_windows, series: mg100, window: [20, 50, 100, 150, 200, 250, 300, 380], tau: [5, 10],
     k: 16, q: {from: 0, to: 15}, noise: *noise, length: *mg_lengths}
  - {name: mg100_short, series: mg100_short, m: 8, tau: *mg_delays, k: [10, 12, 20],
     q: {from: 0, to: 8}, noise: *noise}
