"""The computing behind the book How Good Is My Model? Use it as ``import helpers as hp``."""

from helpers.assessment.assess import assess
from helpers.checking.marking import check
from helpers.datasets import handbook_folds, handbook_rows, load
from helpers.estimates.auc import auc, auc_difference
from helpers.estimates.bootstrap import bootstrap_error
from helpers.estimates.compare import compare
from helpers.estimates.criteria import criteria
from helpers.estimates.intervals import error_interval
from helpers.estimates.nested import nested_cv
from helpers.models.grid import grid
from helpers.models.neighbors import NeighborsClassifier, NeighborsRegressor
from helpers.models.polynomial import PolynomialRegression
from helpers.plots.intervals import plot_intervals
from helpers.plots.slider import slider
from helpers.plots.splits import plot_splits
from helpers.plots.style import colours, use_style
from helpers.processes import Process, linear_process, logistic_process, toy_process
from helpers.simulation.decomposition import bias_variance
from helpers.simulation.optimism import optimism
from helpers.simulation.trials import simulate
from helpers.simulation.truth import expected_error, true_error
from helpers.splits import ForwardSplit
from helpers.tables.read import read_table

__all__ = [
    "ForwardSplit",
    "NeighborsClassifier",
    "NeighborsRegressor",
    "PolynomialRegression",
    "Process",
    "assess",
    "auc",
    "auc_difference",
    "bias_variance",
    "bootstrap_error",
    "check",
    "colours",
    "compare",
    "criteria",
    "error_interval",
    "expected_error",
    "grid",
    "handbook_folds",
    "handbook_rows",
    "linear_process",
    "load",
    "logistic_process",
    "nested_cv",
    "optimism",
    "plot_intervals",
    "plot_splits",
    "read_table",
    "simulate",
    "slider",
    "toy_process",
    "true_error",
    "use_style",
]
