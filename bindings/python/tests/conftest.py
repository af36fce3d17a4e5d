import json
import os
import subprocess

import pytest
from tiltyard import Pack


@pytest.fixture(scope="session")
def duel():
    return Pack.load("duel")


@pytest.fixture(scope="session")
def command():
    """Runs the `tiltyard` program, from the path or from TILTYARD_PROGRAM, and gives its JSON."""

    def run(*words):
        program = os.environ.get("TILTYARD_PROGRAM", "tiltyard")
        return json.loads(subprocess.run([program, *words, "--json"], capture_output=True, check=False).stdout)

    return run
