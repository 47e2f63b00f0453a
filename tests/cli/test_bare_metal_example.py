"""examples/bare-metal, built with the installed package as its page says, and run under QEMU."""

import re
import subprocess
import threading
from pathlib import Path

from freestanding import QEMU_M55
from tools import call

EXAMPLES = Path(__file__).parents[2] / "examples"
PATIENCE_SECONDS = 120


def serial_lines(command: list[str], sent: bytes, count: int) -> list[str]:
    """Firmware never exits, so it is stopped after so many lines."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as board:
        assert board.stdin and board.stdout
        watchdog = threading.Timer(PATIENCE_SECONDS, board.kill)
        watchdog.start()
        try:
            board.stdin.write(sent)
            board.stdin.flush()
            return [board.stdout.readline().decode().strip() for _ in range(count)]
        finally:
            watchdog.cancel()
            board.kill()


def test_it_boots_passes_its_self_test_and_hears_digits(prefix: Path, tmp_path: Path) -> None:
    example, build = EXAMPLES / "bare-metal", tmp_path / "my build"
    options = [f"-DCMAKE_TOOLCHAIN_FILE={example}/cortex-m55.cmake", f"-DCMAKE_PREFIX_PATH={prefix}"]
    call("cmake", "-S", example, "-B", build, "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON", *options)
    call("cmake", "--build", build)

    # Real RAM does not start as zeros.
    (tmp_path / "noise").write_bytes(b"\xa5" * 512 * 1024)
    noise = f"loader,file={tmp_path}/noise,addr=0x20000000,force-raw=on"
    clips = [EXAMPLES / "digits/seven.wav", EXAMPLES / "digits/calibration/three_0.wav"]
    sent = b"".join(clip.read_bytes() for clip in clips) + b"no WAV file" * 4
    board = [*QEMU_M55, "-serial", "stdio", "-device", noise, "-kernel", str(build / "firmware.bin")]
    lines = serial_lines(board, sent, 5)

    assert lines[:2] == ["init: ok", "self-test: ok"]
    assert re.fullmatch(r"clip 1: heard 7 in \d+ ms", lines[2])
    assert re.fullmatch(r"clip 2: heard 3 in \d+ ms", lines[3])
    assert lines[4].startswith("not a plain WAV file")
