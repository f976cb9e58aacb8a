"""Editors and mypy know the algorithms from stubs that `describe` generates."""

import os
import subprocess
import sys
from pathlib import Path

from lundframe.chain import stubs

OPTION_FILE = """\
from lundframe import Filter, Jets, Job, LundDeclusterer, Spra

jets = Jets("LundJet", collection="FatJet")
lund = LundDeclusterer("Lund", Spra("Spra", jets, variant="spra2"), kt_min=1)
job = Job(chain=[Filter("Mask", "run > 1", may_differ=True), lund])
LundDeclusterer("Lund", jets, ktmin=1)
LundDeclusterer("Lund", jets, kt_min="1")
Spra("Spra", jets, variant="spra3")
lund.kt_mim = 2
"""


def test_the_stubs_are_what_describe_says(checkout):
    stored = (checkout / "python" / "lundframe" / "__init__.pyi").read_text(encoding="utf-8")
    assert stored == stubs.text(), "run scripts/regenerate"


def test_mypy_finds_the_mistakes_in_an_option_file(checkout):
    Path("job.py").write_text(OPTION_FILE)
    # The algorithms' classes and Job are all that an option file needs, so the libraries below them are left out.
    words = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages", "job.py"]
    variables = os.environ | {"MYPYPATH": str(checkout / "python")}
    printed = subprocess.run(words, env=variables, capture_output=True, text=True, check=False).stdout
    errors = [line for line in printed.splitlines() if ": error: " in line]
    assert [line.split(":")[1] for line in errors] == ["6", "7", "8", "9"], printed
    assert 'did you mean "kt_min"' in errors[0]
