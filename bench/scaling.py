"""What ten times the layers or the weights cost `tine compile`, in time and in memory."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

TINE = Path(os.environ.get("TINE", Path(__file__).resolve().parent.parent / "build/tine"))
WINDOW = "stride=[1,1] dilation=[1,1] before=[1,1] after=[1,1]"


def blocks(count: int) -> str:
    """Residual blocks, each with a convolution, a scale, an activation and a norm."""
    lines = ["input v0: f32[1,6,6,4]"]
    for i in range(count):
        lines += [
            f"const w{i}: f32[4,3,3,4] = random({i}, -0.2, 0.2)",
            f"c{i} = conv(v{i}, w{i}) {WINDOW}\nm{i} = mul(c{i}, 0.5)\nt{i} = tanh(m{i})",
            f"a{i} = add(t{i}, v{i})\nv{i + 1} = layer_norm(a{i}) epsilon=0.01",
        ]
    return "\n".join([*lines, f"output y = v{count}\n"])


def steps(count: int) -> str:
    """An unrolled loop, all of whose results stay alive until they are joined."""
    lines = [f"input x: f32[{count},8]\ninput h0: f32[1,8]\nconst w: f32[8,8] = random(1)"]
    for i in range(count):
        lines += [
            f"s{i} = slice(x) axis=0 start={i} count=1\nd{i} = dense(h{i}, w)",
            f"a{i} = mul(d{i}, s{i})\nh{i + 1} = sin(a{i})",
        ]
    results = ", ".join(f"h{i + 1}" for i in range(count))
    return "\n".join([*lines, f"all = concat({results}) axis=0\ny = softmax(all)\noutput y = y\n"])


def weights(count: int) -> str:
    return f"input x: f32[1,4096]\nconst w: f32[{count},4096] = random(1)\ny = dense(x, w)\noutput y = y\n"


def cost(text: str, options: list[str]) -> tuple[float, float]:
    """The least processor seconds of three runs, and the peak in MB."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.txt").write_text(text)
        words = [str(TINE), "compile", "model.txt", "-o", "c", *options]
        runs = []
        for _ in range(3):
            _, status, usage = os.wait4(subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL).pid, 0)
            if status:
                raise SystemExit("tine failed")
            runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `tine compile`.")
    options = parser.parse_known_args()[1]
    models: list[tuple[Callable[[int], str], int]] = [(blocks, 1000), (steps, 1000), (weights, 1000)]
    for model, count in models:
        small, large = cost(model(count), options), cost(model(10 * count), options)
        print(
            f"{model.__name__}: {small[0]:.2f} s and {small[1]:.0f} MB,",
            f"then {large[0]:.2f} s and {large[1]:.0f} MB:",
            f"{large[0] / small[0]:.1f} and {large[1] / small[1]:.1f} times",
        )


if __name__ == "__main__":
    main()
