"""The `fluxhop` command. Each sub-command is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from logging.handlers import RotatingFileHandler

from app.core.errors import InputError
from app.core.paths import USER
from app.core.runtime import tune_libraries

COMMANDS = {
    "analyse": "give the verdict and the U-value for logger files",
    "report": "write the PDF report and the exports of a saved survey",
    "inspect": "show what is read from a logger file",
    "benchmark": "run the two papers' benchmarks on a corpus of records",
    "simulate": "write simulated records",
    "pretrain": "pretrain a model on simulated records",
    "study": "measure accuracy on simulated elements",
    "timings": "measure speed on this computer",
}
OVERVIEW = "commands (each has its own --help):\n" + "\n".join(f"  {name:10}{job}" for name, job in COMMANDS.items())


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would write a file or a pipe in a code page with no Δ
    # The libraries make many lasting objects. Collecting among them, then and at exit, is a fifth of a run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    tune_libraries()
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = argparse.ArgumentParser(f"fluxhop {name}", description=COMMANDS[name])
    else:
        name = "window"
        parser = argparse.ArgumentParser(
            "fluxhop",
            description="In-situ U-values (ISO 9869-1). Without a command, opens the window.",
            epilog=OVERVIEW,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    # Only the chosen command is imported: pandas, torch and Qt each take a noticeable time.
    command = importlib.import_module(f"app.cli.{name}")
    command.add_arguments(parser)
    args = parser.parse_args(words)
    try:
        log = USER.user_log_path / "fluxhop.log"
        handler = RotatingFileHandler(log, maxBytes=2**20, backupCount=1, encoding="utf-8", delay=True)
        logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s %(levelname)s %(message)s")
        command.run(args)
        print(end="", flush=True)
    except InputError as error:
        print(f"fluxhop: {error.with_usage}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"fluxhop: {error.filename or 'file'}: {error.strerror or error}. Check the path.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
