"""Totals over a point's nearest rows, counting every row tied with the last."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

from helpers.arrays import Floats, Indices

EPSILON = np.finfo(float).eps
TIE_TOLERANCE = 1e-9  # of the distance: room for rounding in earlier steps, such as scaling
CELLS_AT_ONCE = 2_000_000
TREE_DIMENSIONS = 10  # past this, a tree visits nearly every point anyway


def distinct_rows(X: Floats) -> tuple[Floats, Indices]:
    """Return the distinct rows, and which of them each row is. Quicker than numpy.unique."""
    if len(np.unique(X[:, 0])) == len(X):
        return X, np.arange(len(X))
    order = np.lexsort(X.T)
    ordered = X[order]
    is_new = np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)]
    which = np.empty(len(X), dtype=np.intp)
    which[order] = np.cumsum(is_new) - 1
    return ordered[is_new], which


class NeighborSearch:
    """The training rows, with duplicates collapsed into one point that carries their totals."""

    def __init__(self, X: Floats, values: Floats) -> None:
        self.points, which = distinct_rows(X)
        self.counts = np.bincount(which)
        self.totals = np.column_stack([np.bincount(which, column) for column in values.T])
        self.tree = KDTree(self.points, leafsize=32, balanced_tree=False)

    def totals_within(self, X: Floats, ks: Sequence[int]) -> Floats:
        """Sum the values of all rows no farther than the k-th nearest: (k, query, value)."""
        queries, which = distinct_rows(X)
        totals = np.empty((len(ks), len(queries), self.totals.shape[1]))
        pending, width = np.arange(len(queries)), max(ks) + 2
        while len(pending):  # look wider wherever a tie may run past the last point found
            width = min(width, len(self.points))
            cells = len(pending) * width * (self.totals.shape[1] + X.shape[1])
            still_open = []
            for chunk in np.array_split(pending, min(cells // CELLS_AT_ONCE + 1, len(pending))):
                distance, point, seen_up_to = self._nearest(queries[chunk], width)
                rows_so_far = self.counts[point].cumsum(axis=1)
                totals_so_far = self.totals[point].cumsum(axis=1)
                rounding = 4 * EPSILON * np.linalg.norm(queries[chunk], axis=1)
                reach = distance * (1 + TIE_TOLERANCE) + rounding[:, None]
                each = np.arange(len(chunk))
                radii = [reach[each, (rows_so_far < k).sum(axis=1)] for k in ks]
                for i, radius in enumerate(radii):
                    last = (distance <= radius[:, None]).sum(axis=1) - 1
                    totals[i, chunk] = totals_so_far[each, last]
                still_open.append(chunk[np.max(radii, axis=0) >= seen_up_to])
            if width == len(self.points):
                break
            pending, width = np.concatenate(still_open), 4 * width
        return totals[:, which]

    def _nearest(self, queries: Floats, width: int) -> tuple[Floats, Indices, Floats]:
        """Return distances and points, nearest first, and a radius within which none is missed."""
        if queries.shape[1] <= TREE_DIMENSIONS or len(queries) * len(self.points) < 20_000:
            distance, point = self.tree.query(queries, k=np.arange(1, width + 1))
            return distance, point, distance[:, -1]
        # Brute force is fast because it expands the square, which blurs ties: measure again.
        centre = self.points.mean(axis=0)
        search = NearestNeighbors(n_neighbors=width, algorithm="brute").fit(self.points - centre)
        point = search.kneighbors(queries - centre, return_distance=False)
        distance = np.linalg.norm(self.points[point] - queries[:, None], axis=2)
        order = distance.argsort(axis=1)
        distance, point = (np.take_along_axis(a, order, axis=1) for a in (distance, point))
        farthest = distance[:, -1]
        size = np.linalg.norm(queries - centre, axis=1) + farthest
        blur = 16 * queries.shape[1] * EPSILON * size**2
        return distance, point, np.sqrt(np.maximum(farthest**2 - blur, 0))
