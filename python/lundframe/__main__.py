import sys

from lundframe.commands.cli import main

sys.exit(main())
