"""What an evaluation is asked to do, checked before anything is measured."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd

from semo_av.analysis.method import Method, load_method
from semo_av.errors import InputError, UsageError
from semo_av.evaluation.other_tools import read_predictions
from semo_av.fusion import Prior
from semo_av.sources.source import ModelChoice
from semo_av.training.dataset import Listing, carried_name
from semo_av.training.folds import Fold, given_folds, person_folds
from semo_av.training.where import column_named

MOST_GROUPS = 200


@dataclass(frozen=True)
class Plan:
    listing: Listing
    rules: str | PathLike[str] | None = None
    choice: ModelChoice = field(default_factory=ModelChoice)
    compare: str | PathLike[str] | None = None
    """A second rule set."""
    train: bool = False
    n_folds: int | None = None
    split: str | None = None
    """The manifest's column that gives the split."""
    all_emotions: bool = False
    by: tuple[str, ...] = ()
    predictions: tuple[Path, ...] = ()
    seed: int = 0
    prior: Prior = "balanced"

    @property
    def model(self) -> str:
        return str(self.choice.model or "default")

    def check(self) -> None:
        """Raise now whatever would otherwise be raised after the slow part."""
        if self.n_folds and (self.split or not self.train):
            raise UsageError("--folds goes with --train, and not with --split")
        if self.choice.selection and not self.train:
            raise UsageError("--selection goes with --train")
        _ = self.methods, self.folds, self.groups, self.outside

    @cached_property
    def methods(self) -> dict[str, Method]:
        """Each method to score, under the prefix of its conditions' names."""
        named = {"": self.rules}
        if self.compare is not None:
            named[f"{Path(self.compare).resolve().name}: "] = self.compare
        methods, labels = {}, self.listing.table["emotion"].dropna()
        for prefix, rules in named.items():
            method = load_method(rules, self.choice, self.prior, training=self.train)
            methods[prefix] = replace(method, rules=method.rules.spelt_as(labels.unique()))
        return methods

    @cached_property
    def split_column(self) -> str | None:
        """A column named ``split`` is not passed over in silence: it is the split, unless --folds says otherwise."""
        if self.split:
            return column_named(self.listing.table, self.split)
        named = (column for column in self.listing.table.columns if column.casefold() == "split")
        return None if self.n_folds else next(named, None)

    @cached_property
    def folds(self) -> list[Fold]:
        """Over the listing's trials. Without training, a given split still says which trials are scored."""
        if not (self.train or self.split):
            return []
        people, table = self.listing.named_people(), self.listing.table
        if self.split_column is None:
            labelled = table.loc[table["emotion"].notna(), "person"]
            return person_folds(people, self.n_folds, among=labelled.tolist(), seed=self.seed)
        try:
            return given_folds(people, table[self.split_column].fillna("").tolist())
        except InputError as error:
            raise InputError(f"{self.listing.path}: {error}") from error

    @cached_property
    def scored(self) -> pd.DataFrame:
        """The trials to score, each with the fold that tests it."""
        table = self.listing.scored()
        names = pd.Series(index=self.listing.table.index, dtype="str")
        for fold in self.folds:
            names[fold.test] = fold.name
        table = table.assign(fold=names)
        if (table := table[table["fold"].notna()] if self.folds else table).empty:
            raise InputError(f"{self.listing.path}: no row of the test part has a label")
        return table

    @cached_property
    def allowed(self) -> tuple[str, ...] | None:
        """The emotions that an answer is chosen from; `None` for all. A choice of one would always be right."""
        emotions = tuple(sorted(self.listing.table["emotion"].dropna().unique()))
        return None if self.all_emotions or len(emotions) == 1 else emotions

    @cached_property
    def groups(self) -> list[str]:
        columns = [carried_name(column_named(self.listing.table, name)) for name in self.by]
        for column in columns:
            if (count := self.scored[column].nunique()) > MOST_GROUPS:
                raise UsageError(f"--by {column} makes {count} groups; the limit is {MOST_GROUPS}")
        return columns

    @cached_property
    def outside(self) -> dict[str, pd.DataFrame]:
        """Other tools' answers, by condition."""
        found: dict[str, pd.DataFrame] = {}
        for path in self.predictions:
            given = read_predictions(path, self.listing, self.allowed)
            if given.keys() & found.keys():
                raise UsageError(f"{path}: two files of predictions have this name; rename one")
            found |= given
        return found
