"""Exports the benchmark models: NAME.pt2, and NAME.npz with inputs and PyTorch's answers."""

import argparse
from pathlib import Path

from cases import write_case
from models import BENCHMARKS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"models: {', '.join(BENCHMARKS)}")
    parser.add_argument("out_dir", type=Path, metavar="OUT_DIR")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the models to export (default: all)")
    parser.add_argument("--decompose", action="store_true", help="apply run_decompositions() before saving")
    parser.add_argument("--half", action="store_true", help="export in FP16, with the answers of float32")
    args = parser.parse_intermixed_args()
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        parser.error(f"no model is called {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")

    args.out_dir.mkdir(parents=True, exist_ok=True)
    for name in args.names or BENCHMARKS:
        path = args.out_dir / f"{name}.pt2"
        write_case(BENCHMARKS[name], path, decompose=args.decompose, half=args.half)
        print(f"{path}: {path.stat().st_size / 1e6:.1f} MB", flush=True)


if __name__ == "__main__":
    main()
