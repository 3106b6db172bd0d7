import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from feedsite.transfer import options
from feedsite.transfer.engagement_log import COLUMNS, EngagementLog
from feedsite.transfer.options import ReadOptions
from feedsite.transfer.source import UnreadableFile
from ranking.learning.evaluation import Report, evaluate
from ranking.learning.for_you_evaluation import evaluate_for_you
from ranking.learning.history import TooLittleData
from ranking.learning.metrics import CONFIDENCE
from ranking.learning.training import load_history, train_all
from ranking.refresh import refresh
from ranking.signals import Feed

RANKERS = {
    "newest": "Newest first",
    "popular": "Most engaged",
    "hot": "Engagement with time decay",
    "affinity": "Affinity with time decay",
    "trending": "Recent engagement",
    "default": "Default weights",
    "trained": "Trained model",
}
FEEDS = {Feed.HOME: "the home feed", Feed.FOR_YOU: "For You"}


class Command(BaseCommand):
    help = "Train the ranking models, evaluate them on a log, or refresh what they read."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("train", help="fit a model to this site, and use it if it is better")
        actions.add_parser(
            "refresh",
            help="update similar accounts, trends and suggestions now",
            description="Bring affinities, similar accounts, trends and suggestions up to date "
            "now. Workers do this in the background; this command needs none. It trains no model.",
        )
        evaluating = actions.add_parser("evaluate", help="compare rankers on an engagement log")
        evaluating.add_argument("file", type=Path, help=f"columns: {', '.join(COLUMNS.required)}")
        evaluating.add_argument("--json", action="store_true", help="print JSON, not a table")
        evaluating.add_argument(
            "--for-you", action="store_true", help="replay For You, with every post a candidate"
        )
        options.add_arguments(evaluating)

    def handle(self, *, action: str, **arguments: Any) -> None:
        try:
            match action:
                case "train":
                    self._train()
                case "refresh":
                    refresh()
                    self.stdout.write("Everything is up to date.")
                case "evaluate":
                    given = options.from_arguments(arguments, COLUMNS)
                    run = evaluate_for_you if arguments["for_you"] else evaluate
                    report = run(self._read(arguments["file"], given).history())
                    self.stdout.write(_as_json(report) if arguments["json"] else _as_table(report))
        except TooLittleData as error:
            raise CommandError(error) from None

    def _train(self) -> None:
        for ranker in train_all(load_history()):
            self.stdout.write(
                f"{ranker}, for {FEEDS[Feed(ranker.feed)]}, was trained on {ranker.events:,} "
                f"events. On {ranker.held_out_events:,} later ones it scores {ranker.score:.4f}, "
                f"and what was live scores {ranker.incumbent_score:.4f}."
            )
            self.stdout.write(
                "It is now live."
                if ranker.is_live
                else "It is kept, but is not live: it must win by more than noise."
            )

    def _read(self, file: Path, given: ReadOptions) -> EngagementLog:
        try:
            with file.open("rb") as source:
                log = EngagementLog(source, given)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from None
        except UnreadableFile as error:
            raise CommandError(f"{file}: {error}") from None
        if log.unknown_columns:
            self.stderr.write(f"Columns not read: {', '.join(log.unknown_columns)}")
        if kinds := log.unknown_kinds:
            commonest = ", ".join(repr(kind) for kind, _ in kinds.most_common(5))
            self.stderr.write(
                f"Rows of an unknown kind count as likes: {kinds.total():,}, {commonest}."
            )
        if log.early_rows:
            self.stderr.write(f"Rows dated before their post are left out: {log.early_rows:,}.")
        return log


def _as_json(report: Report) -> str:
    metrics = report.estimates.items()
    means = {metric: {name: e.mean for name, e in row.items()} for metric, row in metrics}
    bounds = {metric: {name: [e.low, e.high] for name, e in row.items()} for metric, row in metrics}
    decays = {name: str(decay) for name, decay in report.decays.items()}
    events = {"trained": report.trained_on, "tested": report.tested_on, "skipped": report.skipped}
    return json.dumps(means | {"intervals": bounds, "decays": decays, "events": events}, indent=2)


def _as_table(report: Report) -> str:
    rows = [["", *(metric.upper() for metric in report.estimates)]]
    for name in next(iter(report.estimates.values())):
        estimates = (by_ranker[name] for by_ranker in report.estimates.values())
        rows.append(
            [RANKERS[name], *(f"{e.mean:.4f} ({e.low:.3f}-{e.high:.3f})" for e in estimates)]
        )
    lines = [f"{title:28}{'  '.join(f'{c:20}' for c in cells)}".rstrip() for title, *cells in rows]
    return "\n".join(
        [
            *lines,
            "",
            f"Trained on {report.trained_on:,} events and tested on {report.tested_on:,}; "
            f"{report.skipped:,} more were skipped. Intervals are {CONFIDENCE:.0%}.",
            *(f"{RANKERS[name]}: {decay}" for name, decay in report.decays.items()),
        ]
    )
