"""Measure a real `feedsite up`. A wrong answer fails the run; a missed target is reported."""

import argparse
import logging
import secrets
import signal
import sys
from pathlib import Path

from benchmarks import chart
from benchmarks.checks import WrongAnswer
from benchmarks.peers import Peers
from benchmarks.report import Report
from benchmarks.run import Run
from benchmarks.suite import BENCHMARKS

logger = logging.getLogger("benchmarks")


def main() -> None:
    options = _parse_options()
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the site is stopped too.

    peers = Peers(options.peers)
    run = Run(options.seed, options.scale, peers, options.graphs, options.baseline, options.hold)
    report = Report(run.seed, run.scale)
    logger.info("Seed %d", run.seed)
    try:
        with run.exit_stack:
            for name in (name for name in BENCHMARKS if name in (options.only or BENCHMARKS)):
                logger.info("== %s", name)
                report.add(name, BENCHMARKS[name](run))
    except WrongAnswer as error:
        sys.exit(f"Wrong answer, with seed {run.seed}: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    finally:  # The results of the finished benchmarks are still printed.
        (report.print_json if options.json else report.print_table)()
    if options.chart:
        options.chart.write_text(chart.draw(report.figures))


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--peers", type=_folder, metavar="DIR", help="scripts that time other feed systems")
    add("--graphs", type=_folder, metavar="DIR", help="follow graphs, as edge lists")
    add("--baseline", type=_checkout, metavar="DIR", help="another checkout to compare with")
    add("--only", nargs="+", choices=BENCHMARKS, metavar="NAME", help=", ".join(BENCHMARKS))
    add("--seed", type=int, default=secrets.randbits(32), metavar="N", help="default: a fresh one")
    add("--json", action="store_true", help="print JSON in place of the table")
    add("--chart", type=Path, metavar="FILE", help="draw the ratios to the peers, as SVG")
    add("--scale", type=float, default=1.0, help="multiplies sizes; targets are judged only at 1")
    add("--hold", action="store_true", help="keep each site up, to profile it, until interrupted")
    options = parser.parse_args()
    for name in {"graphs", "suggestions"} & {*(options.only or ())}:
        if not options.graphs:
            parser.error(f"the {name} benchmark needs --graphs")
    return options


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def _checkout(text: str) -> Path:
    if not (Path(text) / "feedsite" / "__main__.py").is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a checkout of feedsite")
    return Path(text).resolve()


if __name__ == "__main__":
    main()
