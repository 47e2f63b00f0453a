"""Recordings in and out: WAV files, standard input and output, and whether a model keeps up."""

import io
import struct
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest

from conftest import PROGRAM
from tools import output, refusal, report

DENOISER = Path(__file__).parents[2] / "examples" / "denoiser" / "denoiser.pt2"
HALVER = "input x: f32[1,64]\ny = mul(x, 0.5)\noutput y = y"
LOOKS_AHEAD = """
input x: f32[1,64,1]
const w: f32[1,3,1] = [0, 0, 1]
y = conv(x, w) stride=[1] dilation=[1] before=[1] after=[1]
output y = y
"""
SWAPS_CHANNELS = "input x: f32[2,64]\ny = slice(x) axis=0 start=1 count=2 step=-1\noutput y = y"
DECIMATES = "input x: f32[1,64]\ny = slice(x) axis=1 count=32 step=2\noutput y = y"
LOUDEST = "input x: f32[1,64]\ny = reduce_max(x) axes=2\noutput y = y"


def sound(*shape):
    return 2 * np.random.default_rng(0).integers(-8000, 8000, shape, np.int16)


def wav_bytes(samples, rate=16000):
    file = io.BytesIO()
    with wave.open(file, "wb") as recording:
        recording.setparams((samples.size // len(samples), samples.itemsize, rate, 0, "NONE", ""))
        recording.writeframes(samples.tobytes())
    return file.getvalue()


def read_wav(path):
    with wave.open(str(path)) as recording:
        samples = np.frombuffer(recording.readframes(-1), np.int16).reshape(-1, recording.getnchannels())
        return samples.squeeze(), recording.getframerate()


def piped(model, data, *options):
    process = subprocess.run(
        [PROGRAM, "run", model, "-i", "-", *map(str, options)], input=data, capture_output=True
    )
    process.stderr = process.stderr.decode()
    return process


@pytest.fixture
def recording(tmp_path):
    def write(samples, rate=16000):
        (tmp_path / "in.wav").write_bytes(wav_bytes(samples, rate))
        return tmp_path / "in.wav"

    return write


@pytest.mark.parametrize("options", [[], ["--stream", "1:10"], ["--io", "pcm"]])
def test_a_recording_keeps_its_rate_and_length(tine, graph_file, recording, tmp_path, options):
    output(
        tine(
            "run", graph_file(HALVER), "-i", recording(sound(205), 22050), "-o", tmp_path / "y.wav", *options
        )
    )
    samples, rate = read_wav(tmp_path / "y.wav")
    assert rate == 22050
    np.testing.assert_array_equal(samples, sound(205) // 2)


@pytest.mark.parametrize("options", [[], ["--stream", "1"]])
def test_channels_and_another_rate(tine, graph_file, recording, tmp_path, options):
    output(
        tine(
            "run",
            graph_file(SWAPS_CHANNELS),
            "-i",
            recording(sound(99, 2)),
            "-o",
            tmp_path / "y.wav",
            *options,
        )
    )
    np.testing.assert_array_equal(read_wav(tmp_path / "y.wav")[0], sound(99, 2)[:, ::-1])
    output(tine("run", graph_file(DECIMATES), "-i", recording(sound(99)), "-o", tmp_path / "y.wav", *options))
    samples, rate = read_wav(tmp_path / "y.wav")
    assert rate == 8000
    np.testing.assert_array_equal(samples, sound(99)[::2])


def test_an_inverse_stft_fills_the_last_hop_in_files_and_live(tine, recording, tmp_path):
    output(tine("run", DENOISER, "--stream", 1, "-i", recording(sound(2001), 8000), "-o", tmp_path / "y.wav"))
    samples, _ = read_wav(tmp_path / "y.wav")
    assert len(samples) == 2001
    assert samples[-20:].any()
    assert piped(DENOISER, sound(2001).tobytes(), "--stream", 1, "-o", "-").stdout == samples.tobytes()


def test_clipping_and_seams_are_mentioned(tine, graph_file, recording, tmp_path):
    model = graph_file(HALVER.replace("0.5", "4"))
    process = tine(
        "run", model, "-i", recording(np.int16([100, 10000, -10000] * 30)), "-o", tmp_path / "y.wav"
    )
    assert "60 samples were beyond full scale" in process.stderr
    assert "with --stream it hears them as one signal" in process.stderr
    assert list(read_wav(tmp_path / "y.wav")[0][:3]) == [400, 32767, -32768]


def test_what_is_no_sound_is_not_written(tine, graph_file, recording, tmp_path):
    kept = tmp_path / "y.wav"
    kept.write_text("earlier")
    assert "no sound; save it as .npz" in refusal(
        tine("run", graph_file(LOUDEST), "-i", recording(sound(64)), "-o", kept)
    )
    assert "needs its sample rate" in refusal(tine("run", graph_file(HALVER), "-o", kept))
    assert kept.read_text() == "earlier"


@pytest.mark.parametrize("target", ["host", "cortex-m4", "hexagon"])
def test_answers_come_before_the_input_ends(graph_file, target):
    command = [
        PROGRAM,
        "run",
        graph_file(LOOKS_AHEAD),
        "--stream",
        "1:8",
        "-i",
        "-",
        "-o",
        "-",
        "--target",
        target,
    ]
    samples = sound(19)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(samples[:8].tobytes())
        process.stdin.flush()
        assert process.stdout.read(14) == samples[1:8].tobytes()
        rest, _ = process.communicate(samples[8:].tobytes())
    assert (process.returncode, rest) == (0, samples[8:].tobytes() + bytes(2))


def endless(data):
    return data[:40] + struct.pack("<I", 0x80000000) + data[44:]


BYTES = np.uint8([0, 64, 128, 255])
PIPED = {
    "raw": (sound(70).tobytes(), sound(70) // 2),
    "one sample": (sound(1).tobytes(), sound(1) // 2),
    "from a recorder": (endless(wav_bytes(sound(70))), sound(70) // 2),
    "with a trailer": (wav_bytes(sound(70)) + b"LIST\4\0\0\0INFO", sound(70) // 2),
    "8 bits": (wav_bytes(BYTES), (BYTES.astype(np.int16) - 128) * 128),
    "32 bits": (wav_bytes(sound(70).astype(np.int32) << 16), sound(70) // 2),
    "stereo": (wav_bytes(np.stack([sound(70), sound(70)], 1)), sound(70) // 2),
}


@pytest.mark.parametrize("kind", PIPED)
def test_standard_input_as_programs_write_it(graph_file, kind):
    data, want = PIPED[kind]
    assert piped(graph_file(HALVER), data, "-o", "-").stdout == want.tobytes()


def test_standard_input_to_a_file(graph_file, tmp_path):
    assert (
        piped(graph_file(HALVER), sound(70).tobytes(), "--rate", 8000, "-o", tmp_path / "y.wav").returncode
        == 0
    )
    samples, rate = read_wav(tmp_path / "y.wav")
    assert rate == 8000
    np.testing.assert_array_equal(samples, sound(70) // 2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no sound"),
        (wav_bytes(sound(9))[:30], "ends inside its WAV header"),
        (wav_bytes(sound(9)).replace(b"\1\0\1\0", b"\7\0\1\0"), "send 16-bit PCM"),
        (b"fLaC" + bytes(99), "give other formats as a file"),
    ],
    ids=["empty", "cut off", "mu-law", "flac"],
)
def test_bad_standard_input(graph_file, data, message):
    assert message in refusal(piped(graph_file(HALVER), data))


def test_each_window_gets_a_line_with_its_time(tine, graph_file, recording):
    samples = np.zeros(128, np.int16)
    samples[[10, 100]] = 16384, 8192
    lines = ["   0.000 s  0.5", "   0.004 s  0", "   0.008 s  0.25"]
    options = ["--stream", "1:32", "--rate", 8000]
    assert (
        output(tine("run", graph_file(LOUDEST), "-i", recording(samples, 8000), *options)).splitlines()
        == lines
    )
    assert piped(graph_file(LOUDEST), samples.tobytes(), *options).stdout.decode().splitlines() == lines


def test_bench_relates_the_cost_to_the_audio(tine, graph_file, recording):
    bench = ["bench", graph_file(LOOKS_AHEAD), "--stream", "1:8", "--json"]
    counted = report(tine(*bench, "-i", recording(sound(4000)), "--target", "cortex-m4"))
    assert counted["million_instructions_per_second"] == pytest.approx(counted["instructions"] * 2000 / 1e6)
    assert counted["worst_instructions"] > counted["instructions"]  # at the signal's ends
    timed = report(tine(*bench, "--rate", 8000))
    assert timed["real_time_factor"] == pytest.approx(timed["median_ms"], rel=1e-4)
    assert "worst_ms" in timed
    assert "real_time_factor" not in report(tine(*bench))
    assert "--rate says 8000" in refusal(tine(*bench, "-i", recording(sound(99)), "--rate", 8000))
