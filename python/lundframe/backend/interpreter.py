"""The one module that talks to ROOT's interpreter. Only code goes into C++ text; values go through cppyy."""

from __future__ import annotations

import atexit
import ctypes
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lundframe import installation
from lundframe.errors import CompilationError, ConfigurationError, InputError, LundframeError, OutputError

_OLDEST_ROOT = 63600

#: Libraries that travel have a file of this name beside them, with the `root_build` that they were made for, as JSON.
ROOT_BUILD_NOTE = "root.json"


@cache
def root() -> Any:
    """The ROOT module, with the project's headers on its path."""
    os.environ.setdefault("CPPYY_API_PATH", "none")  # or cppyy warns of headers that nothing here needs
    os.environ.setdefault("ROOT_RDF_SNAPSHOT_INFO", "0")  # a notice about a default compression that is not used here
    installation.tell_cpp()
    try:
        import ROOT
    except ImportError as error:
        raise LundframeError(
            f"ROOT cannot be imported ({error}). Set it up first, for example with "
            "`conda install -c conda-forge root_base`, or install lundframe with its extra [root]"
        ) from None
    ROOT.PyConfig.IgnoreCommandLineOptions = True
    ROOT.PyConfig.StartGUIThread = False
    if ROOT.gROOT.GetVersionInt() < _OLDEST_ROOT:
        raise LundframeError(f"ROOT is version {ROOT.gROOT.GetVersion()}, but lundframe needs 6.36 or newer")
    ROOT.gInterpreter.AddIncludePath(str(installation.INCLUDE))
    return ROOT


def root_build() -> list[str]:
    """Texts that tell this build of ROOT from any other."""
    session = root().gROOT
    return [str(session.GetVersion()), str(session.GetLibDir()), str(session.GetConfigFeatures())]


@cache
def libraries() -> dict[str, Path | None]:
    """Loads the library of each part that fits this ROOT, and gives its path, or None if there is none."""
    if "$" in os.getcwd():
        without_relative_library_path()
    load_library("libROOTDataFrame")
    standard = root().gInterpreter.Calc("__cplusplus") // 100 % 100
    core = _loaded("kernels", "lundframe_core", standard)
    framework = core and _loaded("framework", f"lundframe_root{root().gROOT.GetVersionInt()}_cxx{standard}", standard)
    return {"kernels": core, "framework": framework}


def _loaded(part: str, name: str, standard: int) -> Path | None:
    if installation.forbids_libraries():
        return None
    installed = installation.library(name)
    if path := installed if installed and _fits(part, installed) else _built(part, name, standard):
        load_library(str(path))
    return path


def _fits(part: str, library: Path) -> bool:
    """A library may have come from another machine, with another processor, system or build of ROOT."""
    noted = library.with_name(ROOT_BUILD_NOTE)
    if part == "framework" and noted.exists() and json.loads(noted.read_bytes()) != root_build():
        return False
    try:
        ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    except OSError:
        return False
    return True


def _built(part: str, name: str, standard: int) -> Path | None:
    """It takes the compiler that ROOT was built with, whose standard library the interpreter uses too."""
    from lundframe.backend import library_cache

    session, program = root().gROOT, os.path.basename(root().gSystem.GetBuildCompiler())
    compiler = shutil.which(program, path=str(session.GetBinDir())) or program
    flags = [f"-std=c++{standard}", f"-I{session.GetIncludeDir()}", *installation.recipe(part, "flags")]
    units = [_sources(part), *([[installation.SOURCES / "precompiled.cpp"]] if part == "framework" else [])]
    return library_cache.library(library_cache.Recipe(name, units, compiler, flags, root_build()))


def _sources(part: str) -> list[Path]:
    folders = (installation.SOURCES / folder for folder in installation.recipe(part, "folders"))
    return [source for folder in folders for source in sorted(folder.glob("*.cpp"))]


@cache
def cpp() -> Any:
    """The C++ namespace `lundframe`, with the framework and the kernels loaded."""
    for part, library in libraries().items():
        if not library:
            declare("#define LUNDFRAME_WITHOUT_LIBRARY", part)
            include(*_sources(part))
    framework = installation.INCLUDE / "lundframe" / "framework"
    include(
        framework / "algorithm.h",
        *(framework / "book" / f"{name}.h" for name in ("EventLoop", "columns", "forPython", "outputFile")),
        framework / "describe" / "json.h",
        framework.with_name("common") / "onnxRuntime.h",
    )
    return root().lundframe


def without_relative_library_path() -> str:
    """ROOT looks for libraries in the working folder, and fails if its path has a $. Returns the earlier path."""
    earlier = str(root().gSystem.GetDynamicPath())
    root().gSystem.SetDynamicPath(":".join(filter(os.path.isabs, earlier.split(":"))))
    return earlier


@contextmanager
def working_in(folder: str | Path) -> Iterator[None]:
    """Changes the working folder, so that ROOT can be given a file's bare name and read no options into its path."""
    earlier, library_path = os.getcwd(), without_relative_library_path()
    os.chdir(folder)
    try:
        yield
    finally:
        root().gSystem.SetDynamicPath(library_path)
        os.chdir(earlier)


def disable_threads() -> None:
    """A job's event loops each run on one thread, whatever the option file or the script has told ROOT."""
    if root().IsImplicitMTEnabled():
        root().DisableImplicitMT()


def load_library(name: str) -> None:
    with captured_errors() as printed:
        if root().gSystem.Load(name) < 0:
            raise LundframeError(f"the library {name} cannot be loaded: {printed().strip().partition(chr(10))[0]}")


@cache
def load_correctionlib() -> None:
    """Its Python package has the library and the headers."""
    package = find_spec("correctionlib")
    prefix = Path(package.origin).parent if package and package.origin else None
    binary = next(prefix.glob("lib*/libcorrectionlib.[sd][oy]*"), None) if prefix else None
    if not (prefix and binary):
        raise LundframeError("correctionlib is needed here: `pip install correctionlib`")
    root().gInterpreter.AddIncludePath(str(prefix / "include"))
    load_library(str(binary))


def loaded_versions() -> dict[str, str]:
    """The versions of the libraries that only some algorithms use."""
    versions = {}
    if load_correctionlib.cache_info().currsize:
        versions["correctionlib"] = import_module("correctionlib.version").version
    if release := str(cpp().onnxRuntime.loadedVersion()):
        versions["onnxruntime"] = release
    return versions


def include(*headers: Path) -> None:
    for header in headers:
        if re.search(r'["\n\r]', str(header)):
            raise ConfigurationError(f"the path {str(header)!r} has a quote or a line break, which C++ cannot include")
    declare("\n".join(f'#include "{header}"' for header in headers), headers[-1].name)


def declare(code: str, subject: str) -> None:
    """Compiles at the interpreter's default optimisation. At level 2, its code for passing on exceptions can crash."""
    interpreter = root().gInterpreter
    with captured_errors() as printed:
        if not interpreter.Declare(code):
            # As it shuts down, the interpreter would bury the error under warnings of templates left unfinished.
            atexit.register(lambda: os.dup2(os.open(os.devnull, os.O_WRONLY), 2))
            raise CompilationError(f"{subject} does not compile: {_diagnostic(printed())}")


def find_class(names: Iterable[str]) -> str | None:
    return next((name for name in names if root().gInterpreter.CheckClassInfo(name, False, True)), None)


def strings(words: Iterable[str]) -> Any:
    vector = root().std.vector["std::string"]()
    for word in words:
        cpp().appendText(vector, word)
    return vector


def texts(vector: Any) -> list[str]:
    return _decoded(cpp().packedTexts, vector).split("\0")[:-1]


@contextmanager
def captured_errors() -> Iterator[Callable[[], str]]:
    """Holds back what is written to standard error, by C++ too. It is shown only if the block succeeds."""
    with tempfile.TemporaryFile() as held:

        def printed() -> str:
            held.seek(0)
            return held.read().decode(errors="replace")

        sys.stderr.flush()
        saved = os.dup(2)
        os.dup2(held.fileno(), 2)
        try:
            yield printed
        finally:
            sys.stderr.flush()
            os.dup2(saved, 2)
            os.close(saved)
        sys.stderr.write(printed())


@contextmanager
def translated_errors(owner: str = "", otherwise: type[LundframeError] = ConfigurationError) -> Iterator[None]:
    """Turns C++ exceptions, and the compiler's complaints, into errors of one line."""
    exception = root().std.exception
    with captured_errors() as printed:
        try:
            yield
        except exception as error:
            kinds = {"ConfigurationError": ConfigurationError, "ReadError": InputError, "WriteError": OutputError}
            compiled = "error: " not in printed()
            message = " ".join(_decoded(error.what).split()) if compiled else _diagnostic(printed())
            prefix = "" if not owner or owner.rpartition(" ")[2] + ": " in message else f"{owner}: "
            kind = kinds.get(type(error).__name__, otherwise)
            raise (kind if compiled or kind in (InputError, OutputError) else CompilationError)(
                prefix + message
            ) from None


def _decoded(function: Callable[..., object], *arguments: object) -> str:
    """The text that a C++ function returns. Where it quotes a file, it need not be UTF-8."""
    try:
        return str(function(*arguments))
    except UnicodeDecodeError as failure:
        return failure.object.decode(errors="replace")


def _diagnostic(printed: str) -> str:
    """The compiler's first error, with its place unless that is in generated code."""
    line = next((line for line in printed.splitlines() if "error: " in line), printed.strip().partition("\n")[0])
    return re.sub(r"^input_line_[\d:]+ (fatal )?error: ", "", line)[:400]
