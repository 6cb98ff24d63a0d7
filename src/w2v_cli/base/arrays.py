"""Names for the array types that pass between modules."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Matrix: TypeAlias = Any
"""A 2-D NumPy array or a `scipy.sparse.csr_array`; SciPy is too slow to import for a type."""
