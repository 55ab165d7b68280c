"""Features from a study's own reads, by the denoiser that suits them."""

from collections.abc import Callable
from pathlib import Path

from roughmaw.decisions import Decision, given, inferred
from roughmaw.errors import InputError
from roughmaw.io.cache import Cache
from roughmaw.studies.asvs.table import AsvFinder
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.finder import Denoiser
from roughmaw.studies.pools.table import PoolFinder
from roughmaw.studies.primers.choice import choose_primers
from roughmaw.studies.run import Run
from roughmaw.studies.samples import identity, study_samples
from roughmaw.studies.settings import StudySettings
from roughmaw.wording import joined

# By their names in the setting `denoiser`. They are tried in this order.
DENOISERS: dict[str, Callable[[Run], Denoiser]] = {"asvs": AsvFinder, "pools": PoolFinder}


class OwnReads:
    """A `FeatureFinder` that does only the steps whose results the folder `work` lacks."""

    def __init__(self, settings: StudySettings, work: Path, threads: int | None) -> None:
        if settings.denoiser not in (None, *DENOISERS):
            known = joined(DENOISERS, link="or")
            raise InputError(f"the denoiser should be {known}, not {settings.denoiser!r}")
        self._settings, self._work, self._threads = settings, work, threads
        self._samples = study_samples(settings.reads)

    def sample_names(self) -> list[str]:
        return [sample.name for sample in self._samples]

    def find(self) -> FeatureTable:
        settings, cache = self._settings, Cache(FeatureTable, self._work, ".features", __file__)
        samples = list(map(identity, self._samples))
        entry = cache.entry(samples, settings.primers, settings.length, settings.denoiser)
        return cache.fetch_only(entry, self._denoise)

    def read_share(self, part: int, parts: int) -> None:
        """Prepare a share of the samples, so that several jobs can read one large study."""
        for _ in self._run(slice(part, None, parts))[0].amplicons("Reading"):
            pass

    def _run(self, share: slice) -> tuple[Run, Decision]:
        primers, decision = choose_primers(self._samples, self._settings.primers, self._threads)
        samples, length = self._samples[share], self._settings.length
        return Run(samples, primers, self._work, length, self._threads), decision

    def _denoise(self) -> FeatureTable:
        run, primers = self._run(slice(None))
        if not run.survey.reads["all"]:
            raise InputError("no sample has any reads")
        run.forget_other_samples()
        denoiser, decision = _choose_denoiser(run, self._settings.denoiser)
        table = denoiser.find()
        if not table.ids:
            left = ", ".join(f"{step} {sum(reads):,}" for step, reads in table.steps.items())
            raise InputError(
                f"no read is left for an {table.kind} ({left}): they are too short, too poor or "
                "too few. `roughmaw classify` names each read by itself"
            )
        return table._replace(decisions=(primers, *table.decisions, decision))


def _choose_denoiser(run: Run, setting: str | None) -> tuple[Denoiser, Decision]:
    """The first that explains enough of the reads, or else the last that explains the most."""
    if setting:
        return DENOISERS[setting](run), given("denoiser", setting)
    denoisers = {name: make(run) for name, make in DENOISERS.items()}
    best, most, evidence = next(iter(denoisers)), 0.0, []
    for name, denoiser in denoisers.items():
        share, is_enough, sentence = denoiser.suitability()
        evidence.append(sentence)
        if is_enough or (share and share >= most):
            best, most = name, share
        if is_enough:
            break
    return denoisers[best], inferred("denoiser", best, " ".join(evidence))
