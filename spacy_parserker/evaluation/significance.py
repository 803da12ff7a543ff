"""How far a mean over sentences can be trusted. The draws are seeded."""

from collections.abc import Sequence

import numpy as np

DRAWS = 2000


def bootstrap_interval(values: Sequence[float]) -> tuple[float, float]:
    """The middle 95% of the means of samples drawn with replacement (Efron 1979)."""
    rng, array = np.random.default_rng(0), np.array(values)
    means = [rng.choice(array, len(array)).mean() for _ in range(DRAWS)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


def paired_p_value(first: Sequence[float], second: Sequence[float]) -> float:
    """How often swapping the parsers on random sentences parts them as far (Noreen 1989)."""
    rng, differences = np.random.default_rng(0), np.subtract(first, second)
    sums = np.array([differences @ rng.choice([-1, 1], len(differences)) for _ in range(DRAWS)])
    return (int((abs(sums) >= abs(differences.sum()) - 1e-9).sum()) + 1) / (DRAWS + 1)
