"""`python -m gpuopt`."""

from gpuopt.cli import main

raise SystemExit(main())
