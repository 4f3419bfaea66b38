"""`python -m chaoswf` is the `chaoswf` command."""

from chaoswf.cli.app import main

raise SystemExit(main())
