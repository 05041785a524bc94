"""The computing behind the book How Good Is My Model? Use it as ``import helpers as hp``."""

from pkgutil import extend_path

# Python started in the checkout finds this folder first, but only the installed copy holds
# data/ and exercises/checks/, as helpers.data and helpers.checks.
__path__ = extend_path(__path__, __name__)

from helpers.assessment import assess
from helpers.bootstrap import BootstrapEstimates, bootstrap_error
from helpers.checks.marking import check
from helpers.checks.verdict import Verdict
from helpers.cross_validation import Comparison, NestedEstimate, compare, nested_cv
from helpers.datasets import handbook_folds, handbook_rows, load
from helpers.diagnostics import Calibration, calibration
from helpers.formula import FormulaModel
from helpers.information_criteria import Criteria, criteria
from helpers.losses import Loss, pinball, tweedie
from helpers.measures import Measure, measure
from helpers.models import PolynomialRegression, grid
from helpers.neighbors import NeighborsClassifier, NeighborsRegressor
from helpers.plots import colours, plot_intervals, plot_splits, use_style
from helpers.processes import Process, linear_process, logistic_process, toy_process
from helpers.published_intervals import error_interval
from helpers.report import Assessment
from helpers.results import Interval
from helpers.roc import AucDifference, AucEstimate, auc, auc_difference
from helpers.simulation import (
    Decomposition,
    ExpectedError,
    Optimism,
    bias_variance,
    expected_error,
    optimism,
    simulate,
    true_error,
)
from helpers.sliders import slider
from helpers.splits import ForwardSplit
from helpers.tables import read_table

__all__ = [
    "Assessment",
    "AucDifference",
    "AucEstimate",
    "BootstrapEstimates",
    "Calibration",
    "Comparison",
    "Criteria",
    "Decomposition",
    "ExpectedError",
    "FormulaModel",
    "ForwardSplit",
    "Interval",
    "Loss",
    "Measure",
    "NeighborsClassifier",
    "NeighborsRegressor",
    "NestedEstimate",
    "Optimism",
    "PolynomialRegression",
    "Process",
    "Verdict",
    "assess",
    "auc",
    "auc_difference",
    "bias_variance",
    "bootstrap_error",
    "calibration",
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
    "measure",
    "nested_cv",
    "optimism",
    "pinball",
    "plot_intervals",
    "plot_splits",
    "read_table",
    "simulate",
    "slider",
    "toy_process",
    "true_error",
    "tweedie",
    "use_style",
]
