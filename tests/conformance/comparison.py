"""Ways to compare an output with the expected one. Each raises Mismatch to say what differs."""

import math

import numpy as np

RELATIVE_TOLERANCE = 1e-4
ABSOLUTE_TOLERANCE = 1e-4
CANCELLATION_TOLERANCE = 1e-5


class Mismatch(Exception):
    pass


def decibels(got, want):
    """The signal-to-noise ratio of a whole output. Integers must be equal."""
    if not _is_float(want):
        check_elements(got, want)
        return math.inf
    check_form(got, want)
    got, want = got.astype(np.float64), want.astype(np.float64)
    if not np.isfinite(got).all():
        raise Mismatch("has infinities or NaNs")
    noise = np.square(got - want).sum()
    return 10 * math.log10(np.square(want).sum() / noise) if noise else math.inf


def check_elements(got, want):
    """Judges every element by itself, so that a large value cannot hide an error in a small one."""
    check_form(got, want)
    _demand(_close(got, want) if _is_float(want) else got == want, got, want)


def check_elements_within(got, want, rtol, atol):
    check_form(got, want)
    if _is_float(want):
        got, want = got.astype(np.float64), want.astype(np.float64)
    _demand(np.isclose(got, want, rtol, atol, equal_nan=True) if _is_float(want) else got == want, got, want)


def _demand(agrees, got, want):
    if not agrees.all():
        first = tuple(int(index) for index in np.argwhere(~agrees)[0])
        raise Mismatch(
            f"differs in {np.count_nonzero(~agrees)} of {want.size} places, "
            f"first at {list(first)}: {got[first]}, not {want[first]}"
        )


def _close(got, want):
    # A sum that cancels keeps the rounding errors of its terms, which are about as large as a typical result.
    finite = np.abs(want[np.isfinite(want)]).astype(np.float64)
    typical = np.median(finite) if finite.size else 0.0
    return np.isclose(
        got.astype(np.float64),
        want.astype(np.float64),
        rtol=max(RELATIVE_TOLERANCE, float(np.finfo(want.dtype).eps)),
        atol=ABSOLUTE_TOLERANCE + CANCELLATION_TOLERANCE * typical,
        equal_nan=True,
    )


def check_form(got, want):
    if (got.dtype, got.shape) != (want.dtype, want.shape):
        raise Mismatch(f"is {got.dtype}{list(got.shape)}, not {want.dtype}{list(want.shape)}")


def _is_float(array):
    return np.issubdtype(array.dtype, np.floating)
