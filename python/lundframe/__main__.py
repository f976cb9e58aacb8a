import sys

from lundframe.commands.cli import command

sys.exit(command())
