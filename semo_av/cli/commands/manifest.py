"""semo-av manifest"""

from pathlib import Path
from typing import Annotated

import typer

from semo_av.cli import options as opt
from semo_av.cli.terminal import show, warn


def command(
    corpus: Annotated[
        str, typer.Argument(help="ckplus, emodb, crema-d, ravdess, banglaser, javanese, london or folders.")
    ],
    root: Annotated[Path, typer.Argument(help="The corpus's folder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV file to write.")],
    where: Annotated[list[str] | None, typer.Option(help="Keep only the rows with COLUMN=VALUE.")] = None,
    person: Annotated[str | None, typer.Option(help="A regular expression that finds the person in each path.")] = None,
    relative: Annotated[bool, typer.Option("--relative", help="Write paths relative to ROOT, for --root.")] = False,
    overwrite: opt.Overwrite = False,
) -> None:
    """List a corpus's recordings with their people and labels. `folders` reads a folder for each emotion."""
    from semo_av.evaluation.corpora import import_corpus, name_people, one_per_performance
    from semo_av.formats.storage import write_text
    from semo_av.selection.files import new_table
    from semo_av.training.where import rows_where

    found = import_corpus(corpus, root)
    if person is not None:
        found = name_people(found, person)
    chosen = found[rows_where(found, where or [])]
    table = one_per_performance(chosen)
    if len(table) < len(chosen):
        warn(f"Left out {len(chosen) - len(table)} files that repeat a take in another format.")
    if not relative:
        table["path"] = [(root.resolve() / path).as_posix() for path in table["path"]]
    with new_table(output, (), (".csv", ".tsv", ".txt"), overwrite=overwrite) as partial:
        write_text(partial, table.to_csv(index=False, lineterminator="\n"))
    people = table.loc[table["person"] != "", "person"].nunique()
    show(f"{output}: {len(table)} recordings, {people} people, {(table['emotion'] != '').sum()} labelled")
