import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from roughmaw.validation.svm import linear_svm


def test_blocks_of_inner_products_give_scikit_learns_svm():
    random = np.random.default_rng(0)
    values, codes = random.normal(size=(60, 2500)), np.arange(30) % 3
    values[:, :200] += (np.arange(60) % 3)[:, None] / 2
    values[:, -1] = 7
    values[random.random(values.shape) < 0.02] = np.nan
    svm = make_pipeline(SimpleImputer(), MinMaxScaler(), SVC(kernel="linear"))
    expected = svm.fit(values[:30], codes).predict(values[30:])
    assert linear_svm(values, codes, np.arange(60) >= 30).tolist() == expected.tolist()


def test_one_class_is_predicted_for_all():
    assert linear_svm(np.eye(4), np.array([2, 2]), np.arange(4) > 1).tolist() == [2, 2]
