"""What the unit tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture
def command():
    """Runs one of the installed commands: `command("gpuopt", "-cse", input=b"...")`."""

    def run(name, *arguments, **options):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        env = {**os.environ, "PATH": path, **options.pop("env", {})}
        options.setdefault("input", b"")
        return subprocess.run([name, *map(str, arguments)], capture_output=True, env=env, timeout=120, **options)

    return run
