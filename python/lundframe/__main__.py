import sys

from lundframe.cli import main

sys.exit(main())
