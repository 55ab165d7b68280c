"""From reads, or another program's table, to features and their counts."""

from roughmaw.io.tsv import tsv_field
from roughmaw.studies.community import FeatureTable
from roughmaw.studies.files import FEATURE_COUNTS, FEATURE_SEQUENCES
from roughmaw.studies.finder import FeatureFinder
from roughmaw.studies.given_table import GivenTable
from roughmaw.studies.steps.work import Work


def feature_finder(work: Work) -> FeatureFinder:
    if work.settings.counts:
        return GivenTable(work.settings.counts, work.settings.reads)
    from roughmaw.studies.denoisers import OwnReads

    return OwnReads(work.settings, work.intermediate, work.threads)


def find_features(work: Work) -> None:
    table = work.once(feature_finder).find()
    _write(table, work)
    work.hand_on(table)


def _write(table: FeatureTable, work: Work) -> None:
    records = map(">{}\n{}\n".format, table.ids, table.sequences)
    work.draft(FEATURE_SEQUENCES).write_text("".join(records), encoding="utf-8")
    rows = table.counts.tocsr()
    with work.draft(FEATURE_COUNTS).open("w", encoding="utf-8", newline="\n") as out:
        out.write("\t".join(["Feature ID", *map(tsv_field, table.samples)]) + "\n")
        for name, start, stop in zip(table.ids, rows.indptr, rows.indptr[1:], strict=False):
            cells = ["0"] * len(table.samples)
            counted = rows.indices[start:stop].tolist(), rows.data[start:stop].tolist()
            for column, count in zip(*counted, strict=True):
                cells[column] = str(count)
            out.write("\t".join([tsv_field(name), *cells]) + "\n")
