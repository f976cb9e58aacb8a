"""The `__main__` of an archive: unpacks it into a temporary folder, and runs the job in it."""

import os
import sys
import tempfile
import zipfile

if __name__ == "__main__":
    if sys.hexversion < 0x030A0000:
        sys.exit(f"lundframe: error: {sys.executable} is older than Python 3.10; set up ROOT's environment first")
    with tempfile.TemporaryDirectory(prefix="lundframe-") as folder:
        with zipfile.ZipFile(sys.path[0]) as archive:
            archive.extractall(folder)
        sys.path[0] = f"{folder}/python"
        from lundframe import installation
        from lundframe.commands import cli

        if not installation.forbids_libraries():  # a node may inherit the folder of another installation
            os.environ.pop("LUNDFRAME_LIBRARIES", None)
        sys.exit(cli.command(in_archive=True))
