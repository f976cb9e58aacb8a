import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import lundframe

pytest.register_assert_rewrite("support")
from support import files  # noqa: E402
from support.analysis import Analysis  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def data(checkout):
    if not (folder := os.environ.get("LUNDFRAME_TEST_DATA")):
        pytest.skip("LUNDFRAME_TEST_DATA does not name the folder of public files")
    return checkout / folder


@pytest.fixture(scope="session")
def jets():
    """Dijet and WW entries of the shipped sample, some without a jet."""
    return files.simulated(entries=slice(380, 500))


@pytest.fixture
def run():
    """Runs a chain, and returns its output."""

    def run(*chain, inputs=None, **options):
        return lundframe.read(lundframe.Job(chain=chain, inputs=inputs, output="out.root", **options).run().output)

    return run


@pytest.fixture
def lund():
    return lundframe.LundDeclusterer("Lund", lundframe.Jets("LundJet"))


@pytest.fixture(scope="session")
def command():
    """Runs the command in a process of its own, and checks its exit status."""

    def command(*arguments, status=0, folder=None, **variables):
        words = [sys.executable, "-m", "lundframe", *map(str, arguments)]
        done = subprocess.run(
            words, cwd=folder, capture_output=True, text=True, env=os.environ | variables, check=False
        )
        assert done.returncode == status, done.stderr
        return done

    return command


@pytest.fixture
def fails(capfd):
    """Runs the command in this process, and returns its error, which must be a single line."""

    def fails(*arguments, status=2):
        from lundframe.commands.cli import main

        capfd.readouterr()
        assert main([str(argument) for argument in arguments]) == status
        [line] = capfd.readouterr().err.splitlines()
        return line

    return fails


@pytest.fixture(scope="session")
def hadd():
    def hadd(target, *sources):
        subprocess.run(["hadd", "-f", target, *sources], check=True, capture_output=True)
        return target

    return hadd


@pytest.fixture(scope="session")
def analysis(tmp_path_factory, command):
    """A job with all that can travel, and its output from one thread."""
    return Analysis.made(tmp_path_factory.mktemp("analysis"), command)
