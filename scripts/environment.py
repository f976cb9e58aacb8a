"""Runs Python or another program with all that the checkout needs, and sets that up first if it is not there.

    environment.py [--with EXTRA] ARGUMENT...
    environment.py [--with EXTRA] --exec PROGRAM ARGUMENT...

EXTRA names a further set of dependencies. This runs on the machine's own Python, which may be as old as 3.9.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
CACHE: Path = runpy.run_path(str(CHECKOUT / "python" / "lundframe" / "installation.py"))["cache"]()


def named_alike(*modules: str) -> dict[str, str]:
    return {module: module for module in modules}


# A Python that has its own ROOT needs these programs for each extra, and pip adds the package of each module it lacks.
PROGRAMS = {"simulation": ["pythia8-config", "DelphesHepMC3"], "rivet": ["rivet"], "development": ["fastjet-config"]}
RUNTIME = named_alike("nanobind", "uproot", "awkward", "vector", "hist", "matplotlib", "mplhep") | {"yaml": "pyyaml"}
PACKAGES = {
    "dask": named_alike("distributed"),
    "cluster": named_alike("distributed", "dask_jobqueue", "cryptography"),
    "formats": named_alike("h5py", "hdf5plugin", "isal", "pyarrow", "pyhepmc"),
    "training": named_alike("torch", "onnx", "onnxscript", "xgboost", "onnxmltools"),
    "docs": {
        "mkdocs": "mkdocs>=1.6,<2",
        "pygments": "pygments",
        "mkdocstrings_handlers": "mkdocstrings-python",
        "griffe_sphinx": "griffe-sphinx",
        "ruff": "ruff",  # it formats the signatures
    },
}
PACKAGES["development"] = {
    **PACKAGES["dask"],
    **PACKAGES["formats"],
    **PACKAGES["training"],
    **PACKAGES["docs"],
    **named_alike("pytest", "hypothesis", "zstandard", "scipy", "pyunfold", "mypy"),
    **named_alike("correctionlib", "energyflow", "pandas", "tables"),
    "xdist": "pytest-xdist",
    "scikit_build_core": "scikit-build-core",
    "hepdata_validator": "hepdata-validator",
    "clang_format": "clang-format==20.*",
}

# `simulate` runs no algorithm, and needs the libraries only to start quickly and to join its files.
CMAKE_OPTIONS = {"simulation": ["-DLUNDFRAME_ARRAYS=OFF", "-DCMAKE_BUILD_TYPE=None"]}

INSTALL_WITH_RATTLER = """
import asyncio, sys, rattler
prefix, *specs = sys.argv[1:]
records = asyncio.run(rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()))
asyncio.run(rattler.install(records, prefix, show_progress=False))
"""


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


class SetUpError(Exception):
    """A tool failed. The arguments are its name and what it printed."""


def quietly(*command: str | Path, **variables: str) -> None:
    words = [str(word) for word in command]
    done = subprocess.run(
        words,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if done.returncode != 0:
        raise SetUpError(Path(words[0]).name, done.stdout.decode(errors="replace"))


def cached(name: str, message: str, make: Callable[[Path], None]) -> Path:
    """A folder of the cache. One process makes it while others wait, and one left half made is made again."""
    folder = CACHE / name
    if not (folder / ".complete").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        print(f"lundframe: {message} in {folder}, only this once; it may take minutes", file=sys.stderr, flush=True)
        with open(CACHE / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / ".complete").exists():
                shutil.rmtree(folder, ignore_errors=True)
                make(folder)
                (folder / ".complete").touch()
    return folder


def pip_folder(packages: list[str]) -> Path:
    return cached(
        "pip-" + digest(text.encode() for text in [sys.executable, sys.version, *packages]),
        "installing " + ", ".join(packages),
        lambda folder: quietly(sys.executable, "-m", "pip", "install", "--target", folder, *packages),
    )


def conda_environment(extra: str) -> Path:
    texts = [
        file.read_text()
        for file in (CHECKOUT / "environment.yml", CHECKOUT / "environments" / f"{extra}.yml")
        if file.exists()
    ]
    label = extra if len(texts) > 1 else "runtime"
    texts = texts[-1:] if re.search(r"^name:", texts[-1], re.M) else texts
    lists = "\n".join(text.partition("dependencies:")[2] for text in texts)
    specs, from_pip = (re.findall(rf"^ {{{indent}}}- (\S*[^:\s])$", lists, re.M) for indent in (2, 6))

    def create(prefix: Path) -> None:
        if client := next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None):
            quietly(
                client, "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", *specs
            )
        else:
            variables = {"PYTHONPATH": str(pip_folder(["py-rattler"])), "RATTLER_CACHE_DIR": str(CACHE / "downloads")}
            quietly(sys.executable, "-c", INSTALL_WITH_RATTLER, prefix, *specs, **variables)
        if from_pip:
            quietly(prefix / "bin" / "python", "-m", "pip", "install", *from_pip)

    name = f"{label}-{digest(spec.encode() for spec in specs + from_pip)}"
    return cached(name, f"installing the {label} environment from conda-forge", create)


def prepend(variable: str, folder: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


def add_missing(packages: dict[str, str]) -> None:
    programs = {"ruff": "ruff", "clang_format": "clang-format"}
    missing = [
        package
        for module, package in packages.items()
        if not (find_spec(module) or shutil.which(programs.get(module, "")))
    ]
    if missing:
        prepend("PYTHONPATH", folder := pip_folder(missing))
        prepend("PATH", folder / "bin")


def set_up(extra: str) -> str:
    """Returns the Python to run: this one if it has ROOT or needs none, and else one from the cache."""
    if extra == "docs":
        add_missing(PACKAGES[extra])
        return sys.executable
    if find_spec("ROOT") and sys.version_info >= (3, 10) and all(map(shutil.which, PROGRAMS.get(extra, []))):
        add_missing(RUNTIME | PACKAGES.get(extra, {}))
        set_up_libraries(sys.executable, [])
        return sys.executable

    prefix = conda_environment(extra)
    for variable in ("PYTHONPATH", "PYTHONHOME", "ROOTSYS", "LD_LIBRARY_PATH", "ROOT_INCLUDE_PATH", "PYTHIA8DATA"):
        os.environ.pop(variable, None)  # they would mix another installation into this one
    os.environ.update(CONDA_PREFIX=str(prefix), PYTHONNOUSERSITE="1", LUNDFRAME_MANAGED="1")
    prepend("PATH", prefix / "bin")
    for compiler in prefix.glob("bin/*-conda-linux-gnu-g++"):
        os.environ["CXX"] = str(compiler)
    set_up_libraries(python := str(prefix / "bin" / "python"), CMAKE_OPTIONS.get(extra, []))
    return python


def set_up_libraries(python: str, options: list[str]) -> None:
    """Builds them for the sources as they are now. Without build tools, each job has the interpreter do it."""
    chosen = os.environ.get("LUNDFRAME_LIBRARIES")
    compiler = shutil.which(os.environ.get("CXX", "c++")) or shutil.which("x86_64-conda-linux-gnu-c++")
    if (chosen and CACHE not in Path(chosen).parents) or not (compiler and shutil.which("cmake")):
        return
    sources = [CHECKOUT / "CMakeLists.txt", *CHECKOUT.glob("include/**/*.h"), *CHECKOUT.glob("src/**/*.*")]
    programs = map(os.path.realpath, [compiler, python, shutil.which("root-config") or "/"])
    tools = [*programs, os.environ.get("CXXFLAGS", ""), str(CHECKOUT), *options]

    def attempt(folder: Path, *further: str) -> None:
        generator = ["-GNinja"] if shutil.which("ninja") else []
        quietly("cmake", "-S", CHECKOUT, "-B", folder, f"-DPython_EXECUTABLE={python}", *options, *further, *generator)
        quietly("cmake", "--build", folder, "--parallel", "2")

    def build(folder: Path) -> None:
        try:
            attempt(folder)
        except SetUpError as error:
            if "LUNDFRAME_MANAGED" in os.environ:
                raise
            # A ROOT that was installed for running may lack what building against it takes.
            shutil.rmtree(folder, ignore_errors=True)
            attempt(folder, "-DCMAKE_DISABLE_FIND_PACKAGE_ROOT=ON")
            (log := folder / "with-root.log").write_text(error.args[1])
            print(f"lundframe: jobs will start slowly, since CMake cannot use this ROOT; see {log}", file=sys.stderr)

    name = "libraries-" + digest([*map(str.encode, tools), *(source.read_bytes() for source in sorted(sources))])
    os.environ["LUNDFRAME_LIBRARIES"] = str(cached(name, "building the libraries", build) / "lib")


def main(arguments: list[str]) -> None:
    extra, arguments = (arguments[1], arguments[2:]) if arguments[:1] == ["--with"] else ("", arguments)
    if extra and extra not in (extras := sorted({*PACKAGES, *PROGRAMS})):
        sys.exit(f"lundframe: error: --with is {extra}, but must be one of {', '.join(extras)}")
    try:
        python = set_up(extra)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except SetUpError as error:
        tool, printed = error.args
        sys.exit(f"{printed[-4000:]}\nlundframe: error: setting up failed in {tool}")
    except OSError as error:
        sys.exit(f"lundframe: error: {error}. LUNDFRAME_CACHE names the folder to set up in")
    prepend("PYTHONPATH", CHECKOUT / "python")
    command = arguments[1:] if arguments[:1] == ["--exec"] else [python, *arguments]
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"lundframe: error: {command[0]} cannot be run: {error.strerror}")


if __name__ == "__main__":
    main(sys.argv[1:])
