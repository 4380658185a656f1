"""`standardize=True`, for a solver that needs the rows themselves."""

from typing import Any, NamedTuple

import numpy as np

from linbook.arrays import Array
from linbook.estimators import inputs
from linbook.estimators.labels import Labelled
from linbook.solvers.linalg.reduced import standard_scaling


class Scaling(NamedTuple):
    """Each column less its `centre`, over its `scale`."""

    centre: Array
    scale: Array

    def apply(self, X: Array) -> Array:
        """The scaled rows, which are X itself if nothing would change."""
        return (X - self.centre) / self.scale if self.centre.any() or np.any(self.scale != 1) else X

    def in_original_units(self, coef: Array, intercept: Array) -> tuple[Array, Array]:
        """The same linear functions, a row of `coef` each, for the columns as they were."""
        coef = coef / self.scale
        return coef, intercept - coef @ self.centre


def scaling_of(data: Labelled, standardize: bool, centred: bool = True) -> Scaling:
    """To a weighted mean of 0 and population sd of 1, or no change unless `standardize`."""
    if not standardize:
        return Scaling(np.zeros(data.X.shape[1]), np.ones(data.X.shape[1]))
    means, sds = standard_scaling(data.X, data.weights, data.precision)
    return Scaling(means * centred, sds)


def scaled_for_penalty(X: Any, data: Labelled, scaling: Scaling) -> Labelled:
    """The scaled rows, if a penalty can work in their units. X names a column in a refusal."""
    matrix = scaling.apply(data.X)
    scaled = data if matrix is data.X else data._replace(X=matrix, norm=np.inf)
    inputs.refuse_extreme_units(X, scaled.X, np.ones(1), scaled.norm)
    return scaled
