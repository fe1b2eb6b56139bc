"""Run a method and score its translations."""

import argparse
import json
import sys
from dataclasses import replace

from bli_app.commands.flags import add_languages, add_reading, reading, seed_count
from bli_app.commands.terminal import clear_progress, stderr_progress
from bli_core import Run, SavedRuns, Settings, load_task, run_method, summarise
from bli_core.errors import InputError
from bli_core.evaluation.report import COLLAPSE_MEANING
from bli_core.evaluation.run import check_runnable, expected_seconds
from bli_core.evaluation.tuning import held_out_scorer
from bli_core.methods.registry import METHODS
from bli_core.retrieval.settings import RULES, SIMILARITIES, Retrieval

OPTION_NAMES = list(dict.fromkeys(o.name for method in METHODS.values() for o in method.options))
NOTEWORTHY_SECONDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_languages(parser)
    parser.add_argument("--test", metavar="FILE", help="test pairs, for the open protocol")
    add_reading(parser, test=True)
    parser.add_argument(
        "--method", required=True, choices=METHODS, metavar="M", help=", ".join(METHODS)
    )
    parser.add_argument(
        "--seeds",
        required=True,
        type=seed_count,
        metavar="N",
        help="the first N one-to-one pairs in the vocabulary, or all",
    )
    parser.add_argument(
        "--protocol", choices=("closed", "open"), help="default: open with --test, else closed"
    )
    parser.add_argument(
        "--vocabulary",
        type=int,
        metavar="N",
        help="closed: the first N pairs (default: all); open: N words a side (default: 200000)",
    )
    parser.add_argument("--random-seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--save", action="store_true", help="keep the run for the app's Runs page")

    retrieval = parser.add_argument_group("retrieval")
    retrieval.add_argument(
        "--retrieval", choices=RULES, help="default: a graph method's own matching, else csls"
    )
    retrieval.add_argument("--similarity", choices=SIMILARITIES, help="under a reranking (csls)")
    retrieval.add_argument(
        "--lambda", dest="weight", type=float, metavar="X", help="0 to 1 (brtr 0.5, others 0.1)"
    )
    retrieval.add_argument("--n", type=int, help="targets to rerank, up to 20 (10)")
    retrieval.add_argument("--m", type=int, help="sources that each looks back at, up to 20 (10)")
    retrieval.add_argument(
        "--tune", action="store_true", help="choose lambda, n and m on held-out seeds"
    )

    options = parser.add_argument_group("options of methods (bli methods lists them)")
    for name in OPTION_NAMES:
        options.add_argument(f"--{name.replace('_', '-')}", dest=f"option_{name}", metavar="X")


def run(arguments: argparse.Namespace) -> int:
    given = {name: getattr(arguments, f"option_{name}") for name in OPTION_NAMES}
    options = {name: value for name, value in given.items() if value is not None}
    retrieval = _retrieval(arguments)
    settings = Settings(arguments.method, options, retrieval, arguments.random_seed).settled()
    progress = stderr_progress()
    task = load_task(
        arguments.source,
        arguments.target,
        seeds=arguments.seeds,
        dictionary=arguments.dictionary,
        test=arguments.test,
        protocol=arguments.protocol,
        vocabulary=arguments.vocabulary,
        progress=progress,
        **reading(arguments),
    )
    check_runnable(task, settings)
    seconds = expected_seconds(task, settings) * (2 if arguments.tune else 1)
    if seconds >= NOTEWORTHY_SECONDS:
        print(f"This should take about {seconds:,.0f} s on two cores.", file=sys.stderr)
    if arguments.tune and retrieval:
        tuned = held_out_scorer(task, settings, progress).tuned(retrieval)
        settings = replace(settings, retrieval=tuned)
    finished = run_method(task, settings, progress)
    clear_progress()
    print(json.dumps(summarise(finished)) if arguments.json else _report(finished))
    if arguments.save:
        SavedRuns().save(finished)
        print(f"Saved as run {finished.id}.", file=sys.stderr)
    return 0


def _retrieval(arguments: argparse.Namespace) -> Retrieval | None:
    retrieval = Retrieval.named(arguments.retrieval) if arguments.retrieval else None
    changes = {n: v for n in ("weight", "n", "m") if (v := getattr(arguments, n)) is not None}
    if retrieval is None or retrieval.reranking is None:
        if changes or arguments.similarity or arguments.tune:
            raise InputError(
                "--similarity, --lambda, --n, --m and --tune need --retrieval brtr or brsr."
            )
        return retrieval
    if changes and arguments.tune:
        raise InputError("--tune chooses --lambda, --n and --m itself. Leave them out.")
    return Retrieval(arguments.similarity or "csls", replace(retrieval.reranking, **changes))


def _report(run: Run) -> str:
    summary = summarise(run)
    retrieval = "its own matching" if run.result.matched else run.retrieval.label
    lines = [
        f"{run.label} with {retrieval}, "
        f"{summary['source']} to {summary['target']}, {summary['protocol']} protocol",
        f"{summary['seeds']:,} seeds, {summary['candidates']:,} candidates, "
        f"{summary['seconds']:.2f} s",
    ]
    labels = {"p_at_1": "P@1", "p_at_5": "P@5", "p_at_10": "P@10", "copy": "Copying"}
    for name, label in labels.items():
        if summary[name] is not None:
            low, high = summary[f"{name}_interval"]
            lines.append(
                f"{label:<8}{summary[name]:6.2f}%  {summary[f'{name}_right']:,} of "
                f"{summary['test_words']:,}, 95% interval {low:.1f} to {high:.1f}"
            )
    if summary["protocol"] == "open":
        lines.append(f"Coverage {summary['coverage']:.1f}% of the test words")
    if summary["collapsed"]:
        lines.append(f"This run has collapsed. {COLLAPSE_MEANING}")
    return "\n".join(lines + [f"Note: {note}" for note in summary["notes"]])
