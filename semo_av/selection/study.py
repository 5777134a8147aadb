"""One run of `semo-av select` on a measured table."""

from collections.abc import Sequence

from semo_av.batch.gathering import Progress
from semo_av.errors import UsageError, unknown
from semo_av.models.reduction import SELECTORS, UNITS
from semo_av.selection.comparison import Comparison, compare
from semo_av.selection.table import FeatureTable, centred_by_person
from semo_av.training.folds import Fold

MOST_SIZES = 30


def parse_sizes(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not 0 < len(words) <= MOST_SIZES or not all(word.isdecimal() and 0 < float(word) < 1e6 for word in words):
        raise UsageError(f"--sizes takes up to {MOST_SIZES} whole numbers from 1, as in 10,30,100; not '{text}'")
    return sorted(set(map(int, words)))


def parse_selectors(text: str) -> list[str]:
    names = [name.strip().casefold() for name in text.split(",")]
    for name in set(names) - set(SELECTORS):
        raise UsageError(unknown("selector", name, SELECTORS))
    return names


def compare_table(
    table: FeatureTable,
    folds: Sequence[Fold],
    sizes: Sequence[int],
    selectors: Sequence[str],
    seed: int,
    progress: Progress | None = None,
) -> Comparison:
    dataset, cells = table.dataset, table.listing.table.fillna("")
    dataset.split(folds)  # It refuses a recording that is on both sides.
    people, adapted = cells["person"].to_numpy(str), dataset.options.baseline == "adapted"
    # Units are relative to the person's baseline already.
    groups = {
        name: centred_by_person(block.values, people) if adapted and name != UNITS else block.values
        for name, block in table.blocks.items()
    }
    labels = cells["emotion"].to_numpy(str)
    jobs = dataset.options.jobs
    return compare(groups, labels, folds, sizes=sizes, selectors=selectors, seed=seed, jobs=jobs, progress=progress)
