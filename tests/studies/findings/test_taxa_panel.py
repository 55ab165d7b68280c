import numpy as np
import pytest
from scipy.sparse import csr_array

from roughmaw.panels.evaluation import study
from roughmaw.panels.model import LinearPanel
from roughmaw.studies.findings.panel import choose_panel
from roughmaw.studies.findings.taxa import Taxa


@pytest.mark.parametrize("depth", [60, 3000], ids=["as low as scores", "deep"])
def test_rarefied_counts_are_not_evened_out_again(depth, monkeypatch, three_folds):
    """A third of one class's reads are in no genus, so its totals look like a lower depth."""
    rng, codes = np.random.default_rng(0), np.arange(24) % 2
    amounts = rng.lognormal(0, 0.5, (24, 30)) * (rng.random((24, 30)) < 0.5)
    counts = rng.multinomial(depth - codes * depth // 3, amounts / amounts.sum(axis=1)[:, None])
    runs, study_panel = [], study.study_panel

    def recorded(*table, **options):
        runs.append(study_panel(*table, **options))
        return runs[-1]

    monkeypatch.setattr(study, "study_panel", recorded)
    names, samples = [f"genus {n}" for n in range(30)], [f"s{n}" for n in range(24)]
    choose_panel(
        [Taxa("genus", names, csr_array(counts.T))], samples, list("ab" * 12), [""] * 24, 1
    )

    (run,) = runs
    assert run.decisions[-1][:3] == ("units", "counts", "given")
    assert run.design.depth == []
    assert isinstance(run.model.panel, LinearPanel)
    chosen = [names.index(name) for name in run.model.genes]
    np.testing.assert_allclose(np.expm1(run.model.panel.training), counts[:, chosen], rtol=1e-5)
