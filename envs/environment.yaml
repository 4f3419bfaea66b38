# The libraries that jobs need under `--sdm conda`. environment.post-deploy.sh adds chaoswf itself.
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - jax>=0.8,<1
  - jinja2>=3.1,<4
  - lazy_loader>=0.4,<1
  - matplotlib-base>=3.9,<4
  - netcdf4>=1.7,<2
  - numba>=0.62,<1
  - numpy>=2.0,<3
  - openpyxl>=3.1,<4
  - optax>=0.2.4,<1
  - pandas>=2.2,<4
  - platformdirs>=4,<5
  - pydantic>=2.10,<3
  - pyyaml>=6,<7
  - scipy>=1.13,<2
  - seaborn-base>=0.13,<1
  - statsmodels>=0.14.2,<1
  - threadpoolctl>=3.5,<4
  - tqdm>=4.66,<5
  - xarray>=2025.1
