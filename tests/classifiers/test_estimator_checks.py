import pytest
from sklearn.utils.estimator_checks import check_estimator

from roughmaw import FRNNClassifier, GSFRSelector, PNNClassifier
from roughmaw.classifiers.c45 import C45Classifier
from roughmaw.selection.cfs import CFSSelector
from roughmaw.selection.consistency import ConsistencySelector
from roughmaw.selection.random_subset import RandomSelector
from roughmaw.selection.wrapper import WrapperSelector


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        PNNClassifier(),
        *(FRNNClassifier(form=form) for form in ("frnn", "vqnn", "owa")),
        C45Classifier(),
        GSFRSelector(generations=2),
        CFSSelector(),
        ConsistencySelector(),
        WrapperSelector(),
        RandomSelector(),
    ],
    ids=repr,
)
def test_estimators_follow_scikit_learn(estimator):
    assert {check["status"] for check in check_estimator(estimator)} <= {"passed", "skipped"}
