"""Fits the library's polynomials: `python3 minimax.py > polynomials.h`.

Each fit minimises the largest error in ULPs of the function's result. Coefficients are rounded one at a time, lowest
first, and the rest are fitted again to make up for it. Needs NumPy with a long double wider than double.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[Any]

LN2 = np.log(np.longdouble(2))
LN10 = np.log(np.longdouble(10))


class Problem(NamedTuple):
    """Asks for the P that keeps (factor * P(variable) - target) / unit small."""

    name: str
    meaning: str
    float_terms: int
    double_terms: int  # zero: there is no double version
    variable: Samples
    factor: Samples
    target: Samples
    unit: Samples


def between(low: float, high: float) -> Samples:
    """Denser towards the ends, where a polynomial's error swings fastest."""
    return np.asarray(low + (high - low) * (1 - np.cos(np.linspace(0.0001, np.pi, 3000))) / 2, np.longdouble)


def binade(values: Samples) -> Samples:
    """An ULP of each value, but for a constant factor."""
    return np.asarray(2 ** np.floor(np.log2(abs(values))))


def exponentials() -> list[Problem]:
    x = between(-0.5001, 0.5001)
    r, d, power = x * LN2, x * LN2 / LN10, np.exp2(x)
    return [
        Problem("EXP", "exp(x) = 1 + x P(x), |x| <= ln(2) / 2", 5, 11, r, r, power - 1, binade(power)),
        Problem("EXP2", "exp2(x) = 1 + x P(x), |x| <= 1 / 2", 5, 11, x, x, power - 1, binade(power)),
        Problem("EXP10", "exp10(x) = 1 + x P(x), |x| <= log10(2) / 2", 6, 11, d, d, power - 1, binade(power)),
        Problem("NATIVE_EXP2", "exp2(x) = 1 + x P(x), |x| <= 1 / 2", 4, 0, x, x, power - 1, power),
        Problem("EXPM1", "expm1(x) = x + x^2 P(x), |x| <= ln(2) / 2", 5, 11, r, r * r, np.expm1(r) - r, abs(r)),
    ]


def logarithms() -> list[Problem]:
    x = between(0.5**0.5 - 1.0001, 2**0.5 - 0.9999)
    log, s = np.log1p(x), between(0, 0.1716)
    square = s * s
    tail = np.asarray(sum(2 * square**k / (2 * k + 1) for k in range(1, 20)))
    return [
        Problem("LOG", "log(1 + x) = x + x^2 P(x), 1 + x within sqrt(2) of 1", 8, 0, x, x * x, log - x, binade(log)),
        Problem("LOG2", "log2(1 + x) = x P(x), likewise", 9, 0, x, x, log / LN2, binade(log / LN2)),
        Problem("NATIVE_LOG2", "log2(1 + x) = x P(x), likewise", 7, 0, x, x, log / LN2, abs(log)),
        Problem("ATANH", "2 atanh(x) = 2 x + x^3 P(x^2), |x| <= 3 - sqrt(8)", 3, 7, square, square, tail, s**0),
        Problem("POWER", "2 atanh(x) = ln(2) x^3 P(x^2) + 2 x, likewise", 3, 8, square, square, tail / LN2, s**0),
    ]


def odd(name: str, function: np.ufunc, limit: float, float_terms: int, double_terms: int) -> Problem:
    x = between(0, limit)
    meaning = f"{name.lower()}(x) = x + x^3 P(x^2), |x| <= {limit}"
    return Problem(name, meaning, float_terms, double_terms, x * x, x**3, function(x) - x, function(x))


def error_function() -> list[Problem]:
    near, far = between(0, 1), between(1, 4)
    erf, erfc = np.vectorize(math.erf)(near), np.vectorize(math.erfc)(far)
    slope = erfc ** (7 / 8) + 1e-4
    return [
        Problem("ERF", "erf(x) = x P(x^2), |x| <= 1", 6, 0, near * near, near, erf, erf),
        Problem("ERFC", "erfc(1 + x) = P(x)^8, 0 <= x <= 3", 7, 0, far - 1, far**0, erfc ** (1 / 8), 1 / slope),
    ]


def problems() -> list[Problem]:
    return [
        *exponentials(),
        *logarithms(),
        odd("SIN", np.sin, 1.575, 4, 8),
        odd("NATIVE_SIN", np.sin, 1.575, 3, 0),
        odd("TAN", np.tan, 0.79, 6, 14),
        odd("ASIN", np.arcsin, 0.5, 5, 12),
        odd("ATAN", np.arctan, 1, 8, 19),
        odd("SINH", np.sinh, 1, 3, 7),
        *error_function(),
    ]


def best_combination(columns: Samples, target: Samples) -> Samples:
    """Lawson's iteration: least squares, reweighted until the largest error is least."""
    weights = np.ones(len(target))
    for _ in range(150):
        root = np.sqrt(weights)
        solution = np.linalg.lstsq(columns * root[:, None], target * root, rcond=None)[0]
        weights *= abs(columns @ solution - target)
        weights = weights / weights.max() + 1e-12
    return np.asarray(solution)


def chebyshev_basis(count: int, low: float, high: float) -> Samples:
    """A row of coefficients for each Chebyshev polynomial on the interval. Powers of x are too alike to solve for."""
    rows = np.eye(count, dtype=np.longdouble)
    for k in range(1, count):
        times_x = (2 * np.roll(rows[k - 1], 1) - (low + high) * rows[k - 1]) / (high - low)
        rows[k] = times_x if k == 1 else 2 * times_x - rows[k - 2]
    return rows


def correction(problem: Problem, coefficients: Samples, first: int) -> Samples:
    """What to add to the coefficients from `first` on. Solving for the residual keeps double precise enough."""
    x = problem.variable
    residual = (problem.target - problem.factor * np.polyval(coefficients[::-1], x)) / problem.unit
    basis = chebyshev_basis(len(coefficients) - first, x.min(), x.max())
    columns = np.stack([np.polyval(row[::-1], x) * x**first * problem.factor / problem.unit for row in basis], axis=1)
    return np.asarray(best_combination(columns.astype(float), residual.astype(float)) @ basis)


def fit(problem: Problem, terms: int, real: type[np.floating[Any]]) -> Samples:
    coefficients = np.zeros(terms, np.longdouble)
    coefficients += correction(problem, coefficients, 0)
    for index in range(terms):
        coefficients[index:] += correction(problem, coefficients, index)
        coefficients[index] = real(coefficients[index])
    return coefficients.astype(real)


def horner(name: str, coefficients: Samples, suffix: str) -> str:
    literals = [np.format_float_scientific(value, trim="0") + suffix for value in coefficients[::-1]]
    steps = "".join(f", x, \\\n    {literal})" for literal in literals[1:])
    return f"#define {name}(x) {'mad(' * (len(literals) - 1)} \\\n    {literals[0]}{steps}"


def main() -> None:
    print("/* Written by minimax.py; change that instead. */\n/* clang-format off */")
    for problem in problems():
        print(f"\n/* {problem.meaning} */")
        print(horner(f"{problem.name}_FLOAT", fit(problem, problem.float_terms, np.float32), "f"))
        if problem.double_terms:
            print(horner(f"{problem.name}_DOUBLE", fit(problem, problem.double_terms, np.float64), ""))


if __name__ == "__main__":
    main()
