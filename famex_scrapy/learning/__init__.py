"""Learning templates from pages. `learn.py` has the stages in their order."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.intp]
type Flags = NDArray[np.bool_]
