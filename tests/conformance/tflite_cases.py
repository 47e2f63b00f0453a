"""All samples of TFLite's operators, and how near to LiteRT's reference kernels each must come."""

import fnmatch
from pathlib import Path

import numpy as np

import tflite_elementwise
import tflite_layers
import tflite_movement
import tflite_stateful
from comparison import Mismatch, check_elements, check_form, decibels
from tflite_samples import CASES

FAMILIES = (tflite_elementwise, tflite_layers, tflite_movement, tflite_stateful)  # which fill CASES

# LiteRT rounds a hybrid layer's input to int8 on every call. Tine leaves it in float.
HYBRID_DECIBELS = 30

# The steps by which a quantized result may differ, and why. Whatever is not listed must be exact.
ALLOWED_STEPS = {
    # Asymmetric weights are rounded again to fit int8, and ties go another way 128 lower.
    **dict.fromkeys(["*CONV*.uint8", "FULLY_CONNECTED.uint8", "AVERAGE_POOL_2D.uint8"], 1),
    # LiteRT has kernels of their own for uint8, which round in float or in other places than for int8.
    **dict.fromkeys(["CONCATENATION.uint8", "L2_NORMALIZATION.uint8", "RESIZE_BILINEAR.uint8"], 1),
    # Both are within a step of the real result, by different routes.
    **dict.fromkeys(["LOG_SOFTMAX.uint8", "RSQRT.int8", "SUM.*int8"], 1),
    **dict.fromkeys(["BATCH_MATMUL.16x8", "RESIZE_BILINEAR.16x8"], 1),
    # LiteRT interpolates in evenly spaced tables, which are coarse where a function bends most.
    **dict.fromkeys(["LOGISTIC.16x8", "TANH.16x8"], 3),
    **dict.fromkeys(["EXP.16x8", "LOG.16x8", "RSQRT.16x8", "SOFTMAX.16x8"], 10),
}

STATEFUL = ("IF", "READ_VARIABLE", "SVDF", "UNIDIRECTIONAL_SEQUENCE_LSTM")
LAYERS = ("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", "TRANSPOSE_CONV")


def last_samples(forms, operators=None):
    chosen = [case for case in CASES.values() if case.form in forms.split()]
    chosen = [case for case in chosen if operators is None or case.operator in operators]
    return [(case, len(case.variants) - 1) for case in chosen]


def all_samples(forms, operators):
    return [(case, number) for case, last in last_samples(forms, operators) for number in range(last + 1)]


# What `make test` runs, against answers that tflite_reference.py has recorded.
RECORDING = Path(__file__).parents[1] / "models" / "tflite.npz"
QUICK_MODELS = {
    "float32": last_samples("float32 bool"),
    "int8": last_samples("int8"),
    "other_forms": last_samples(
        "float16 hybrid uint8 16x8", (*LAYERS, "ABS", "ADD", "MUL", "MEAN", "QUANTIZE")
    ),
    "float_state": all_samples("float32", STATEFUL) + last_samples("hybrid", STATEFUL),
    "integer_state": all_samples("int8", STATEFUL),
}


def excerpt(output):
    """Enough of the last call's numbers to show a fault, and few enough to keep."""
    numbers = output[-1].ravel()
    return numbers[np.linspace(0, len(numbers) - 1, min(len(numbers), 60)).astype(int)]


def allowed_steps(case):
    return next((steps for name, steps in ALLOWED_STEPS.items() if fnmatch.fnmatch(case.name, name)), 0)


def judge(case, got, want):
    """Returns the worst error of an output in steps, which is 0 for floats, or raises Mismatch."""
    if case.form == "hybrid":
        if (reached := decibels(got, want)) < HYBRID_DECIBELS:
            raise Mismatch(f"reaches {reached:.1f} dB")
        return 0
    if want.dtype.kind not in "iu":
        check_elements(got, want)
        return 0
    check_form(got, want)
    errors = np.abs(got.astype(np.int64) - want)
    if errors.max() > allowed_steps(case):
        raise Mismatch(f"is off by up to {errors.max()}, in {np.count_nonzero(errors)} of {want.size} places")
    return int(errors.max())
