"""The tests need the wheel installed, and the `loa` command in $LOA or on the PATH."""

import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def run_loa(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loa")

    def run(*arguments):
        command = [os.environ.get("LOA", "loa"), *map(str, arguments)]
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


@pytest.fixture(scope="session", params=["net", "linear"])
def export(request, run_loa, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    run_loa("export", request.param, "--out", folder)
    return folder
