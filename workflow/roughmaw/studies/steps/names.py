"""From features to their taxonomy, and the counts at each rank."""

from roughmaw.studies.community import FeatureTable
from roughmaw.studies.naming import References, name_features, open_references
from roughmaw.studies.steps.work import Work


def references_of(work: Work) -> References:
    settings = work.settings
    return open_references(settings.reference, settings.taxonomy, settings.species, work.threads)


def assign_taxonomy(work: Work) -> None:
    table, references, exclude = (
        work.take(FeatureTable),
        work.once(references_of),
        work.settings.exclude,
    )
    work.hand_on(name_features(table, references, exclude, work.folder, work.drafts, work.threads))
