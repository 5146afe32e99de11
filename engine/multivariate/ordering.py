"""An order of the rows that does not depend on the order in which they came."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Indices


def lexical_order(keys: Sequence[Floats] | Floats) -> Indices:
    """What `np.lexsort` gives, but the earlier keys are sorted only where the last one ties.

    >>> lexical_order(np.array([[2.0, 1, 0, 1], [5, 5, 7, 5]]))
    array([1, 3, 0, 2])
    """
    order = np.argsort(keys[-1])
    repeats = np.diff(keys[-1][order]) == 0
    is_tied = np.append(repeats, False) | np.append(False, repeats)
    tied = np.sort(order[is_tied])
    order[is_tied] = tied[np.lexsort([key[tied] for key in keys])]
    return order
