"""Prints the coefficients in runtime/kernels/vector_math_*.h, highest power first."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Fit(NamedTuple):
    """A polynomial for `function`. An error in it counts `weight` times in the result that it serves."""

    name: str
    function: Callable[[float], float]
    weight: Callable[[float], float]
    low: float
    high: float
    terms: int


def odd_series_tail(function: Callable[[float], float]) -> Callable[[float], float]:
    """The p in function(x) = x + x^3 p(x^2)."""
    return lambda square: (function(math.sqrt(square)) / math.sqrt(square) - 1) / square


def normal_tail(x: float) -> float:
    return math.erfc(x / math.sqrt(2)) / 2


def scaled_erfc(t: float) -> float:
    """The p in erfc(x) = exp(-x^2) p(t) / (x + 2), where t = x / (x + 2)."""
    x = 2 * t / (1 - t)
    return math.erfc(x) * math.exp(x * x) * (x + 2)


FITS = [
    Fit("exp", lambda r: math.expm1(r) / r, lambda r: 1, -0.347, 0.347, 6),
    Fit("log", odd_series_tail(math.atanh), lambda z: z, 0, 0.0295, 4),
    Fit("sin", odd_series_tail(math.sin), lambda z: z, 0, 0.62, 3),
    Fit("cos", lambda z: (math.cos(math.sqrt(z)) - 1) / z, lambda z: z, 0, 0.62, 4),
    Fit("atan", odd_series_tail(math.atan), lambda z: z, 0, 1, 8),
    Fit("erf", lambda x: math.log(math.erfc(x)) / x, lambda x: x * math.erfc(x) / math.erf(x), 0, 4, 8),
    Fit("erfc", scaled_erfc, lambda t: 1 / scaled_erfc(t), 0, 0.836, 10),
    Fit("gelu", lambda x: math.log(normal_tail(x)), lambda x: normal_tail(x) * max(x, 1), 0, 6, 9),
]


def minimax(fit: Fit) -> tuple[list[float], float]:
    """Lawson's reweighted least squares. Each coefficient is rounded to float32 before the higher ones are
    fitted again, so that they make up for the rounding. Returns the largest weighted error as well."""
    points = np.linspace(fit.low, fit.high, 2002)[1:-1]
    weights = np.array([fit.weight(x) for x in points])
    rest = np.array([fit.function(x) for x in points]) * weights
    basis = np.vander(points, fit.terms, increasing=True) * weights[:, None]
    coefficients: list[float] = []
    for power in range(fit.terms):
        free = basis[:, power:]
        emphasis = np.ones_like(points)
        for _ in range(200):
            solution = np.linalg.lstsq(free * emphasis[:, None], rest * emphasis)[0]
            emphasis *= np.sqrt(np.abs(free @ solution - rest))
            emphasis = emphasis / emphasis.max() + 1e-9
        coefficients.insert(0, float(np.float32(solution[0])))
        rest -= coefficients[0] * basis[:, power]
    return coefficients, float(np.abs(rest).max())


def main() -> None:
    for fit in FITS:
        coefficients, error = minimax(fit)
        literals = ", ".join(f"{np.float32(c)!s}f" for c in coefficients)
        print(f"{fit.name}, within {error:.1e}: {{{literals}}}")


if __name__ == "__main__":
    main()
