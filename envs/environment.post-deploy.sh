#!/usr/bin/env bash
# Jobs must run the very code whose digests named their files, so the environment gets no copy of
# its own: it looks, after its own libraries, in the folder that the Snakefile names.
set -euo pipefail
packages=$("$CONDA_PREFIX/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
echo 'import os, sys; sys.path += filter(None, [os.getenv("CHAOSWF_SOURCE")])' >"$packages/chaoswf.pth"
