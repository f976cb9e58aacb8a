import json
from pathlib import Path

import pytest

from lundframe.backend import interpreter


@pytest.mark.parametrize("words", [[], [""], ["", "a b", "", "Δ, κ\n", ""]])
def test_texts_come_back_as_they_were_given(words):
    assert interpreter.texts(interpreter.strings(words)) == words


def test_a_name_in_another_encoding_does_not_spoil_the_others():
    names = interpreter.strings(["Jet_pt"])
    interpreter.cpp().appendText(names, "größe".encode("latin-1"))
    assert interpreter.texts(names) == ["Jet_pt", "gr\ufffd\ufffde"]


def test_a_library_that_has_travelled_must_load_and_be_for_this_root():
    if not all(loaded := [*interpreter.libraries().values()]):
        pytest.skip("the libraries are not built")
    kernels, framework, damaged = (Path(name).absolute() for name in ("kernels.so", "framework.so", "damaged.so"))
    kernels.symlink_to(loaded[0])
    framework.symlink_to(loaded[1])
    damaged.write_text("for another processor")
    note = Path(interpreter.ROOT_BUILD_NOTE)

    note.write_text(json.dumps(interpreter.root_build()))
    assert interpreter._fits("framework", framework)
    assert not interpreter._fits("framework", damaged)
    note.write_text(json.dumps(["6.99"]))
    assert not interpreter._fits("framework", framework)
    assert interpreter._fits("kernels", kernels)
