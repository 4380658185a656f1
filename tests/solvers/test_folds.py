import pytest
from sklearn.model_selection import KFold

from linbook.solvers.folds import shuffled


@pytest.mark.parametrize(
    ("n_rows", "n_folds", "seed"), [(10, 10, 0), (23, 4, 5), (999, 7, 2**32 - 1)]
)
def test_a_number_of_folds_deals_the_rows_as_scikit_learn_does(n_rows, n_folds, seed):
    expected = KFold(n_folds, shuffle=True, random_state=seed).split(range(n_rows))
    for fold, (train, test) in zip(shuffled(n_rows, n_folds, seed), expected, strict=True):
        assert (fold.train.tolist(), fold.test.tolist()) == (train.tolist(), test.tolist())
