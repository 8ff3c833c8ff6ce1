"""Where a PyInstaller build starts."""

import multiprocessing
import sys

from app.cli.main import main

multiprocessing.freeze_support()  # the benchmark's workers start this same program
sys.exit(main())
