"""Times models on one thread and on several, in alternation; docs/peers.md has the method."""

import argparse
from pathlib import Path

from peers.forms import tine_form
from peers.race import race
from program import DEFAULT_PROGRAM
from tables import print_headings, print_line, ratio_text, time_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK_DIR")
    parser.add_argument("models", type=Path, nargs="+", metavar="MODEL", help="each with its .npz beside it")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--tine", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_intermixed_args()

    print_headings("model", ["1 thread", f"{args.threads} threads", "gain"])
    for model in args.models:
        folder = args.work.resolve() / model.name
        forms = [tine_form(args.tine, model, False, folder, count)[0] for count in (1, args.threads)]
        results, excuses = race(forms, model.with_suffix(".npz"), 0)
        if excuses:
            raise SystemExit(f"{model}: Tine {', '.join(excuses.values())}")
        alone, shared = results
        if alone.facts.digest != shared.facts.digest:
            raise SystemExit(f"{model}: the threads changed the outputs")
        times = [time_text(result.seconds) for result in results]
        print_line([model.stem, *times, ratio_text(alone.seconds / shared.seconds)])


if __name__ == "__main__":
    main()
