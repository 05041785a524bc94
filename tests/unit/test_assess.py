"""assess on tables whose truth is known. Fewer folds and rounds than usual keep these quick."""

import pickle
import re
from html import escape

import numpy as np
import pandas as pd
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn import metrics
from sklearn.linear_model import PoissonRegressor, Ridge
from sklearn.metrics import log_loss, mean_poisson_deviance, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit

import helpers as hp
from helpers import _candidates, _fitting, assessment
from helpers._inputs import Input, encode, pick
from helpers._screening import Task, screen
from helpers.measures import as_loss

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True, scope="module")
def quick():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_candidates, "ROUNDS", 10)
        patch.setattr(assessment, "FOLDS", 3)
        yield


def screened(table, target="y", weights=None, loss=None, drop=(), keep=()):
    """The rules alone, with nothing fitted."""
    task = Task(table, target, None, weights, None, None, None, list(drop), list(keep), None, 0)
    screen(task, loss)
    return task


def inputs_of(task):
    return [one.name for one in task.inputs]


def houses(n, seed=0):
    """Numbers, labels, dates and gaps. The noise, and so the least possible RMSE, is 1."""
    rng = np.random.default_rng(seed)
    size, town = rng.normal(size=n), rng.choice(["Aix", "Bath", None], n)
    sold = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=n), "D")
    spare = np.where(rng.random(n) < 0.2, np.nan, rng.normal(size=n))
    price = 2 * size + (town == "Aix") + rng.normal(size=n)
    return pd.DataFrame({"size": size, "town": town, "sold": sold, "spare": spare, "price": price})


def policies(n, seed=0):
    rng = np.random.default_rng(seed)
    risk, years = rng.normal(size=n), rng.uniform(0.05, 1, n)
    claims = rng.poisson(years * 0.4 * np.exp(0.6 * risk))
    return pd.DataFrame({"risk": risk, "years": years, "claims": claims})


def memorable(people, visits):
    """Noise that only a model which has met the person can predict."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"who": [f"p{k}" for k in range(people)], "y": rng.normal(size=people)})
    return table.loc[table.index.repeat(visits)]


def warned(report, *words):
    return any(all(word in warning for word in words) for warning in report.warnings)


def test_a_mixed_table_gives_a_model_whose_true_error_is_in_the_interval():
    table, fresh = houses(600).assign(house_id=range(600), country="UK"), houses(20_000, seed=1)
    table.loc[:4, "price"] = np.nan
    before = table.copy()
    report = hp.assess(table, "price")
    assert_frame_equal(table, before)
    assert (report.kind, report.loss, report.best) == ("regression", "rmse", "linear")
    model = pickle.loads(pickle.dumps(report.model))
    assert 1 < report.upper < 1.2
    assert report.lower < root_mean_squared_error(fresh.price, model.predict(fresh)) < report.upper
    assert "ignores the inputs, is clearly worse" in report.verdict
    for words in (["house_id", "identifier"], ["country"], ["5 of 600"], ["time='sold'"]):
        assert warned(report, *words)
    assert len(report.warnings) == 4
    # Shuffling a standard normal input moves it by 2 / sqrt(pi) on average, and its slope is 2.
    assert report.importance.index[0] == "size"
    assert report.importance["size"] == pytest.approx(4 / np.sqrt(np.pi), rel=0.12)
    assert np.isfinite(model.predict(fresh.head(1).assign(town="Cork", size=np.nan, sold=pd.NaT)))
    with pytest.raises(ValueError, match="needs a data frame with the columns.*size"):
        model.predict(fresh.drop(columns="size"))


def test_one_wild_input_does_not_wreck_the_estimate():
    table = houses(300)[["size", "price"]]
    table.loc[3, "size"] = 1e6
    assert hp.assess(table, "price").estimate < table.price.std()


def test_counts_are_divided_by_their_exposure():
    table, fresh = policies(3000), policies(50_000, seed=1)
    report = hp.assess(table, "claims", weights="years")
    assert (report.kind, report.loss, report.warnings) == ("count", "poisson", ())
    assert "total over the exposure 'years'" in report.verdict
    rates = report.model.predict(fresh)
    assert rates @ fresh.years == pytest.approx(fresh.claims.sum(), rel=0.12)
    true = mean_poisson_deviance(fresh.claims / fresh.years, rates, sample_weight=fresh.years)
    assert report.lower < true < report.upper
    held_out = report.comparison.predicted_totals[report.best].sum()
    assert_allclose(report.totals.loc["claims"], [table.claims.sum(), held_out])
    assert held_out == pytest.approx(table.claims.sum(), rel=0.02)


@pytest.mark.parametrize(("kind", "loss"), [("count", None), ("regression", hp.pinball(0.9))])
def test_units_change_nothing(kind, loss):
    table = policies(300).assign(claims=lambda t: t.claims * np.linspace(1, 2, 300))
    other = table.assign(claims=table.claims * 2.0**-20, years=table.years * 512)
    one, two = (
        hp.assess(t, "claims", kind=kind, loss=loss, weights="years") for t in (table, other)
    )
    unit = 2.0**-20 / (512 if kind == "count" else 1)
    assert_allclose(two.comparison.predictions, unit * one.comparison.predictions, rtol=1e-6)
    assert (two.best, two.estimate) == (one.best, pytest.approx(unit * one.estimate))


def test_columns_that_give_the_target_away_are_left_out_unless_kept():
    table = policies(1000).assign(any=lambda t: t.claims > 0)
    table["paid"] = table.claims * np.random.default_rng(1).gamma(1, 900, 1000)
    table["settled"] = table.risk.where(table["any"])  # only its gaps tell
    table["frequency"] = table.claims / table.years
    report = hp.assess(table, "claims", weights="years")
    assert report.verdict.startswith("Left out, as it may give the target away: 'any', 'paid', 'se")
    assert list(report.importance.index) == ["risk"]
    task = screened(table, "claims", "years", keep=["paid"])
    assert inputs_of(task) == ["risk", "paid"] and warned(task, "'paid' may give the target away")


@pytest.mark.parametrize("rows", [30, 3000])
def test_a_recoded_target_is_a_giveaway_and_a_strong_input_is_not(rows):
    rng = np.random.default_rng(0)
    z = rng.normal(size=rows)
    table = pd.DataFrame({"fair": z + rng.normal(0, 0.6, rows), "leak": np.exp(-z)})
    for y in (z, z > 0.5, pd.qcut(z, 3, labels=list("bca"))):
        assert inputs_of(screened(table.assign(y=y))) == ["fair"]


def test_a_target_that_is_a_sum_of_inputs_is_pointed_out():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)))
    assert warned(hp.assess(table.assign(total=table.sum(axis=1)), "total"), "almost exact")


def test_copies_do_not_flatter_the_estimate():
    table = memorable(80, 4).assign(x=np.repeat(np.random.default_rng(1).random(80), 4))
    report = hp.assess(table, "y")
    assert warned(report, "240 of 320 rows", "one fold")
    assert report.estimate > 0.95 * table.y.std()


def test_rows_that_are_copied_many_times_stay_together():
    for rows in (np.tile(range(40), 12), [*range(40), *[0] * 60]):
        assert screened(houses(40).iloc[rows], "price").together.nunique() == 40


@pytest.mark.parametrize("rows", [300, 2000])
@pytest.mark.parametrize("chances", [(0.8, 0.2), (0.1, 0.01)])
def test_rows_that_match_by_chance_are_not_copies(rows, chances):
    rng = np.random.default_rng(0)
    model = rng.integers(100, size=rows)
    table = pd.DataFrame({"model": model.astype(str), "make": model // 5})
    table["y"] = rng.random(rows) < np.where(model % 2, *chances)
    assert screened(table, keep=["model"] if rows == 300 else []).together is None


def test_rows_with_different_identifiers_are_not_copies():
    table = pd.concat([houses(50)] * 2).assign(sale_id=range(100))
    assert screened(table, "price", drop=["sale_id"]).together is None
    assert screened(table.drop(columns="sale_id"), "price").together.nunique() == 50


@pytest.mark.parametrize("name", ["patient_id", "PatientID", "subject", "policy no"])
@pytest.mark.parametrize("as_text", [False, True])
def test_an_identifier_that_repeats_keeps_its_rows_together(name, as_text):
    who = pd.Series(np.arange(120) % 8 * 37)
    table = houses(120).assign(**{name: who.astype(str) if as_text else who})
    for drop in ([], [name]):
        task = screened(table, "price", drop=drop)
        assert name not in inputs_of(task)
        assert_array_equal(task.together, pd.factorize(who)[0])
    assert screened(table, "price", keep=[name]).together is None


def visits(people, seed=0):
    """Five rows a person. The least RMSE is about 1 for people already met, and 3.2 for others."""
    rng, who = np.random.default_rng(seed), np.repeat(np.arange(people), 5)
    dose, noise = rng.normal(size=(2, len(who)))
    y = 3 * rng.normal(size=people)[who] + dose + noise
    return pd.DataFrame({"who": who, "dose": dose, "y": y})


def test_labels_with_a_few_rows_each_are_asked_about():
    table = visits(100).astype({"who": str}).sample(frac=1, random_state=0)
    with pytest.raises(ValueError, match=r"groups='who'.*keep=\['who'\]"):
        hp.assess(table, "y")
    new, met = hp.assess(table, "y", groups="who"), hp.assess(table, "y", keep=["who"])
    assert met.upper < 2 < new.lower < np.sqrt(10) < new.upper


def test_numbers_in_small_blocks_stay_inputs_and_keep_their_rows_together():
    table = visits(30)
    task = screened(table)
    assert_array_equal(task.together, table.who)
    assert inputs_of(task) == ["who", "dose"] and warned(task, "'who'", "one fold")
    assert not screened(table.sample(frac=1, random_state=0)).warnings
    assert not screened(table.assign(who=table.who.clip(5))).warnings  # as an amount, often zero


def test_labels_with_many_rows_each_are_only_pointed_out():
    task = screened(visits(200).assign(who=lambda t: (t.who // 4).astype(str)))
    assert task.together is None and warned(task, "groups='who'")


@pytest.mark.parametrize(
    ("name", "target"),
    [("auto", "mpg"), ("computers", "price"), ("credit", "Status"), ("gbsg", "status")],
)
def test_ordinary_tables_are_asked_nothing(name, target):
    assert len(screened(hp.load(name), target).inputs) >= 7


def test_a_large_amount_is_an_input_and_a_serial_number_is_not():
    revenue = np.random.default_rng(0).integers(10**7, 10**8, 100)
    table = houses(100)[["price"]].assign(revenue=revenue, line=range(5, 105))
    assert inputs_of(screened(table, "price")) == ["revenue"]


def test_groups_are_kept_whole():
    table = memorable(60, 5)
    table["y"] += np.random.default_rng(1).normal(0, 0.4, 300)
    by_row = hp.assess(table, "y", keep=["who"])
    by_person = hp.assess(table.assign(visitor=table.who), "y", groups="visitor")
    assert by_row.upper < 0.8 * table.y.std() and by_person.estimate > 0.95 * table.y.std()
    assert "No candidate clearly beats the baseline" in by_person.verdict


def test_time_tests_only_later_rows_and_the_loss_can_be_overruled():
    table = houses(300)
    report = hp.assess(table, "price", time="sold", loss="absolute")
    tested = report.comparison.predictions.index.get_level_values("row")
    assert table.sold[tested].min() > table.sold.drop(tested).max()
    assert report.lower < 1.15 * np.sqrt(2 / np.pi) and report.upper > np.sqrt(2 / np.pi)


def test_several_classes():
    table, fresh = (
        t.assign(price=pd.cut(t.price, [-99, -1, 1, 99], labels=["low", "mid", "high"]))
        for t in (houses(500), houses(10_000, seed=1))
    )
    report = hp.assess(table, "price", drop="sold")
    assert report.lower < log_loss(fresh.price, report.model.predict_proba(fresh)) < report.upper
    assert set(report.model.predict(fresh)) == {"low", "mid", "high"}


@pytest.mark.parametrize("loss", ["cost", "f1"])
def test_the_loss_sets_the_threshold(loss):
    process = hp.logistic_process([1.0], intercept=-3)
    (X, y), (X_new, y_new) = process.sample(2000), process.sample(50_000, seed=1)
    costs, y = pd.DataFrame([[0, 1], [15, 0]]), y == 1
    report = hp.assess(pd.DataFrame(X).assign(y=y), "y", loss=costs if loss == "cost" else loss)

    def worseness(called):
        if loss == "cost":
            return costs.to_numpy()[y_new, called * 1].mean()
        return -2 * (y_new @ called) / (y_new.sum() + called.sum())

    least = min(worseness(X_new[:, 0] > cut) for cut in np.linspace(-1, 3, 41))
    assert worseness(report.model.predict(pd.DataFrame(X_new))) < least + 0.05 * abs(least)
    assert report.lower < abs(least) < report.upper
    confusion = report._sections["Actual against predicted"][-1].replace(",", "", regex=True)
    assert_allclose(confusion.astype(int).sum(axis=1), report.totals.predicted)
    assert_allclose(confusion.astype(int).sum(axis=0), [(~y).sum(), y.sum()])


@pytest.mark.parametrize(
    ("loss", "positive", "f1_of"),
    [
        ("f1", "a", "a"),
        (metrics.make_scorer(metrics.f1_score, pos_label="a"), None, "a"),
        (metrics.make_scorer(metrics.fbeta_score, beta=1, pos_label="b"), None, "b"),
        (hp.measure(metrics.f1_score, on="label", higher_is_better=True), "a", "a"),
        (metrics.get_scorer("f1_macro"), None, None),
        ("recall", "a", None),
    ],
)
def test_f1_and_its_class_are_known_under_any_name(loss, positive, f1_of):
    record, _ = as_loss(loss, list("abb") * 5, positive, classifying=True)
    assert _candidates._f1_class(record) == f1_of


@pytest.mark.parametrize(
    ("loss", "kind"),
    [
        (hp.tweedie(1.5), "regression"),
        (hp.measure(metrics.r2_score, higher_is_better=True), "regression"),
        (metrics.get_scorer("average_precision"), "classification"),
    ],
)
def test_any_loss_of_compare_will_do(loss, kind):
    table = houses(150)[["size", "price"]]
    table["price"] = table.price > 1 if kind == "classification" else table.price + 10
    report = hp.assess(table, "price", loss=loss)
    assert report.kind == kind and report.comparison.table.index[-1] == "baseline"


def test_a_draw_goes_to_the_simpler_model():
    table = houses(200)[["size", "price"]]
    # A model that knows the truth comes first, but by too little to tell.
    oracle = hp.assess(table, "price", models={"oracle": Oracle()})
    assert (oracle.comparison.best, oracle.best) == ("oracle", "linear")
    assert "a draw goes to the simpler model" in oracle.verdict


def test_the_verdict_agrees_with_the_table():
    # One test row, far from the mean: the baseline loses by a lot, and yet that proves nothing.
    table = houses(40)[["size", "price"]].sort_values("size")
    report = hp.assess(table, "price", cv=[(np.arange(39), [39])])
    assert report.best != "baseline" and "to no limit" in report.verdict
    assert "No candidate clearly beats the baseline" in report.verdict
    assert (
        "own score" not in report.verdict and report.estimate == report.comparison.table.iloc[0, 0]
    )


def test_the_verdict_gives_the_kept_models_own_score_if_that_differs(monkeypatch):
    choices = iter([["baseline"]] * 3 + [["linear"]])  # in each of three splits, then in all
    monkeypatch.setattr(assessment, "draws", lambda *_: next(choices))
    report = hp.assess(houses(100)[["size", "price"]], "price")
    shown = report._sections["The candidates"][-1].RMSE
    assert f"about {shown['baseline']} " in report.verdict
    assert f"own score, {shown['linear']}," in report.verdict


def test_four_groups_can_be_split_in_two():
    table = houses(80)[["size", "price"]].assign(site=np.arange(80) % 4)
    assert hp.assess(table, "price", groups="site", cv=2).estimate < 1.5


class Oracle(sklearn.base.RegressorMixin, sklearn.base.BaseEstimator):
    def fit(self, X, y):
        self.fitted_ = True
        return self

    def predict(self, X):
        return 2 * X["size"].to_numpy() + 1 / 3


@pytest.mark.parametrize("cv", [KFold(4), ShuffleSplit(2, random_state=0), hp.ForwardSplit(2)])
def test_the_readers_own_models_and_splits_give_what_compare_gives(cv):
    table = houses(150).dropna(subset="town")[["size", "town", "price"]]
    table["price"] += 3 * table["size"] ** 2 * (table.town == "Aix")
    mine = {"mine": hp.FormulaModel("size + I(size ** 2) * C(town)")}
    report = hp.assess(table, "price", models=mine | {"bare": Ridge()}, cv=cv)
    alone = hp.compare(mine, table[["size", "town"]], table.price, loss="rmse", cv=cv)
    assert_allclose(report.comparison.predictions["mine"], alone.predictions["mine"])
    assert report.best == "mine"
    assert report.model.predict(pd.DataFrame({"size": [2], "town": ["Aix"]})) == pytest.approx(
        17, abs=1.5
    )


def test_a_search_of_the_readers_takes_weights_groups_and_many_labels():
    table = policies(200).assign(zone=(np.arange(200) % 40).astype(str), firm=np.arange(200) // 9)
    search = GridSearchCV(PoissonRegressor(), {"alpha": [0.1]}, cv=2)
    report = hp.assess(table, "claims", weights="years", groups="firm", models={"mine": search})
    assert report.comparison.predicted_totals["mine"].sum() == pytest.approx(
        table.claims.sum(), rel=0.2
    )


def test_the_estimate_is_that_of_nested_cv_and_nothing_is_fitted_twice(monkeypatch):
    table, fits = houses(90)[["size", "price"]], []
    fit = _fitting.fit

    def recorded(model, problem, rows, X=None):
        fits.append((repr(model), rows.tobytes()))
        return fit(model, problem, rows, X)

    monkeypatch.setattr(assessment, "LARGEST_DRAW", 0)  # so that the leader is always kept
    models = hp.grid(hp.NeighborsRegressor(), n_neighbors=[6]) | {"line": Ridge(5.0)}
    with monkeypatch.context() as patch:
        patch.setattr(_fitting, "fit", recorded)
        hp.assess(table, "price", cv=KFold(5))
    assert len(set(fits)) == len(fits) == 4 * (5 + 10)
    models = dict(zip(["baseline", "linear"], models.values(), strict=True))
    monkeypatch.setattr(assessment, "candidates", lambda *_: models)
    report = hp.assess(table, "price", cv=KFold(5))
    nested = hp.nested_cv(
        models, table[["size"]], table.price, loss="rmse", cv=KFold(5), inner_cv=KFold(4)
    )
    assert_allclose(report.to_series(), nested.to_series())


@pytest.mark.parametrize("loss", ["auc", "f1"])
def test_the_saved_page_stands_alone_and_names_stay_text(loss, tmp_path):
    target, label = "<i>$x^$ {é}", r"$\nosuch$ <b>"
    table = houses(120)[["size", "price"]].rename(columns={"size": "<script>"})
    table[target] = np.where(table.pop("price") > 0, label, "a & b")
    report = hp.assess(table, target, loss=loss, positive=label, seed=7)
    report.save(tmp_path / "report.html")  # draws the plot, which would fail on mathematics
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for html in (page, report._repr_html_()):
        assert not any(tag in html for tag in ("<script>", "<i>", "<b>"))
        assert escape("<script>") in html
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"]
    assert escape(target) in page and f"scikit-learn {sklearn.__version__}" in page
    assert "seed was 7" in page and "<script>" in repr(report)
    assert report.estimate > 0.7
    assert report.totals.actual[label] == (table[target] == label).sum()
    with pytest.raises(ValueError, match="must end in .html"):
        report.save(tmp_path / "sales.csv")


def test_arrow_columns_and_pandas_output_change_nothing():
    table = houses(80).assign(rooms=np.arange(80) % 5)
    plain = hp.assess(table, "price")
    with sklearn.config_context(transform_output="pandas"):
        report = hp.assess(table.convert_dtypes(dtype_backend="pyarrow"), "price")
        assert_allclose(report.model.predict(table), plain.model.predict(table))


@pytest.mark.parametrize(
    ("values", "weights", "loss", "kind"),
    [
        (["a", "b", "c"], None, None, "classification"),
        ([1, 2], None, None, "classification"),
        ([True, False], "w", None, "classification"),
        ([1, 2], None, "rmse", "regression"),
        ([1, 2, 3], None, "log", "classification"),
        ([0, 0, 0, *range(12)], None, None, "count"),
        ([0, 0, 0, 1.5, 80.25], None, None, "rate"),
        ([-1.5, 0, 0, 9], None, None, "regression"),
        ([0, 1, 2], "w", None, "count"),
        ([0, 1], "w", "poisson", "count"),
        ([0, 1], "w", None, "2 values.*totals"),
        ([1, 2], "w", None, "2 values.*totals"),
        ([0, 1, 2], None, None, "3 values.*counts"),
        ([0, 1.5, 80.25], "w", "poisson", "divided by the exposure"),
        ([*range(1, 15)], "w", None, "divided by the exposure"),
    ],
)
def test_the_kind_of_problem_is_settled_or_asked(values, weights, loss, kind):
    table = pd.DataFrame({"y": values * 20})
    table[["x", "w"]] = np.random.default_rng(0).uniform(1, 2, (len(table), 2))
    if kind in assessment.LOSS_OF:
        assert screened(table, weights=weights, loss=loss).kind == kind
    else:
        with pytest.raises(ValueError, match=f"{kind}.*kind="):
            screened(table, weights=weights, loss=loss)


def test_all_questions_come_in_one_message():
    table = pd.DataFrame({"y": [1, 2, 3] * 20, "size": [*map(str, range(59)), "n/k"]})
    with pytest.raises(ValueError, match=r"(?s)kind='count'.*keep=\['size'\]"):
        hp.assess(table, "y")


NOON = pd.Series(pd.to_datetime(["2024-06-01 12:00"]))


def read_again(first, again, read=encode):
    return read(pd.DataFrame({"x": again}), [Input(pd.Series(first, name="x"))])


@pytest.mark.parametrize(
    ("first", "again", "cause"),
    [
        (["01067", "80331"], [1067], "retyped"),
        (["city", "town"], ["City "], "retyped"),
        (["TRUE", "FALSE"], [True], "retyped"),
        (["1.50", "low"], [1.5], "retyped"),
        (NOON.dt.tz_localize("Asia/Tokyo"), NOON, "time zone Asia/Tokyo"),
        (["2024-06-01T12:00+09:00"], ["2024-06-01T12:00"], "time zone"),
        (NOON, NOON.dt.tz_localize("UTC"), "no time zone"),
        (NOON, ["01/06/2024"], "as a date, not a category"),
        (NOON, [20240601], "not a number"),
        (NOON - NOON, [3], "as a duration"),
        ([1.0, 2.0], NOON, "not a date"),
        (["1", "2"], [2], "retyped"),
        ([1.0, 2.0], ["2"], "as a number, not a category"),
        (["2024-01-01T12:00Z", "2024-06-01T12:00+01:00"], NOON, "Convert column 'x'.*utc=True"),
    ],
)
def test_a_retyped_input_is_not_taken_for_something_new(first, again, cause):
    for read in (encode, pick):
        with pytest.raises(ValueError, match=cause):
            read_again(first, again, read)


def test_the_same_value_in_another_form_is_read_alike():
    tokyo = NOON.dt.tz_localize("Asia/Tokyo")
    assert_array_equal(read_again(tokyo, tokyo.dt.tz_convert("UTC")), read_again(NOON, NOON))
    assert read_again(pd.Categorical([1, 2]), [2.0, np.nan, 3]).ravel().tolist() == [1, -2, -1]


@settings(max_examples=15)
@given(seed=st.integers(0, 10_000), rows=st.lists(st.integers(0, 49), min_size=1, max_size=5))
def test_a_row_is_encoded_without_regard_to_the_others(seed, rows):
    table = houses(50, seed)
    table = table.assign(
        day=table.sold.dt.strftime("%Y-%m-%d"),
        zoned=table.sold.dt.tz_localize("Asia/Tokyo"),
        month=table.sold.dt.to_period("M"),
        wait=table.sold - table.sold.min(),
        rooms=table.spare.round().astype("Int64"),
        large=(table.spare > 0).astype("boolean").mask(table.spare.isna()),
    )
    inputs = [Input(table[name]) for name in table]
    assert [one.role for one in inputs[-6:]] == [*["date"] * 3, "duration", "number", "number"]
    assert_array_equal(encode(table.iloc[rows], inputs), encode(table, inputs)[rows])


TABLE = houses(60)
WIDE = pd.DataFrame(np.random.default_rng(0).choice(list("abc"), (60, 300))).assign(
    price=list("abcdef") * 10
)
LATE = TABLE.assign(price=[0] * 40 + [1] * 20, day=range(60), street=np.arange(60) // 10).drop(
    columns="sold"
)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ("houses.csv", {}, "read_table"),
        (TABLE, {"target": "cost"}, "Name one of the columns.*not 'cost'"),
        (TABLE, {"weights": np.ones(60)}, "not a column's values"),
        (TABLE, {"weights": "size", "kind": "regression"}, "weights is negative"),
        (TABLE, {"groups": "town"}, "groups needs 4"),
        (TABLE, {"time": "price"}, "is the target"),
        (TABLE, {"drop": "size", "keep": "size"}, "both drop and keep"),
        (
            LATE.drop(columns="street"),
            {"time": "day"},
            "the same in all .* Start the table later",
        ),
        (LATE.drop(columns="street"), {"time": "day", "kind": "count"}, "the same in all"),
        (LATE, {"groups": "street"}, "use more groups"),
        (LATE, {"positive": "yes"}, "name one of the classes"),
        (TABLE, {"kind": "ordinal"}, "kind must be"),
        (TABLE, {"kind": "count"}, "cannot be negative"),
        (TABLE, {"kind": "classification"}, "60 classes"),
        (TABLE, {"loss": "mape"}, "Unknown loss"),
        (TABLE.assign(price=[0] * 58 + [1, 2]), {"kind": "count"}, "above zero in"),
        (TABLE, {"kind": "regression", "loss": "log"}, "needs classes"),
        (LATE, {"kind": "regression", "loss": "log"}, "does not suit"),
        (TABLE, {"models": {"linear": Ridge()}}, "rename your model"),
        (TABLE.assign(price=TABLE.price.shift()), {"cv": [([0, 1], [2])]}, "gives positions"),
        (TABLE.assign(shop_id=np.arange(60) // 6), {"cv": KFold()}, "groups='shop_id'"),
        (TABLE.assign(a_id=np.arange(60) // 6, b_id=np.arange(60) % 6), {}, "belong together"),
        (TABLE[["price"]].assign(net=TABLE.price / 2), {}, r"No column.*keep=\['net'\]"),
        (WIDE, {}, "limit is 1,200"),
        (TABLE.head(19), {}, "20 usable rows"),
        (TABLE[["price"]], {}, "No column is left"),
        (TABLE.assign(price=1), {}, "must vary"),
        (TABLE.assign(price=[*range(59), np.inf]), {}, "infinite"),
        (TABLE.assign(price=[0, 1, 2] * 19 + [0, 1, "?"]), {}, r"'price' holds numbers, but '\?'"),
        (TABLE.assign(size=[*map(str, range(59)), "1,200"]), {}, "'size' holds numbers.*'1,200'"),
        (TABLE.assign(tags=[["a"]] * 60), {}, "'tags' holds lists"),
        (pd.DataFrame(np.zeros((20, 1001))), {}, "limit is 1,000 columns"),
    ],
)
def test_bad_input_names_its_cause(table, options, cause):
    with pytest.raises(ValueError, match=cause):
        hp.assess(table, **{"target": "price"} | options)
