"""semo-av rules"""

from typing import Annotated

import typer

from semo_av.cli import labelled, terminal
from semo_av.cli import options as opt

command = typer.Typer(no_args_is_help=True, help="Read, check, copy, fit and compare rule sets.")

Name = Annotated[str, typer.Argument(metavar="default|thesis|DIR", help="A rule set.")]


@command.command()
def show(name: Name = "default") -> None:
    """Print every rule and unit in plain words."""
    from semo_av.rules.describing import describe
    from semo_av.rules.loading import load_rules

    terminal.show("\n".join(describe(load_rules(name))))


@command.command()
def check(name: Name = "default") -> None:
    """Find mistakes. Each is given with its file, line and cause, and the exit status is then 1."""
    from semo_av.errors import InputError, RuleError
    from semo_av.rules.loading import load_rules

    try:
        rules = load_rules(name)
    except RuleError as error:
        raise InputError(str(error)) from error
    counts = f"{len(rules.rules)} rules, {len(rules.units)} units, {len(rules.emotions)} emotions"
    terminal.show(f"{name}: no mistakes in {counts}")


@command.command()
def export(name: Name, output: opt.Output) -> None:
    """Write a whole copy to edit, with its JSON Schema."""
    from semo_av.rules.loading import load_rules
    from semo_av.rules.writing import write_rules

    write_rules(load_rules(name), output)
    terminal.show(f"Wrote {output}. Edit it, and pass it as --rules.")


@command.command()
def fit(
    manifest: labelled.Manifest,
    output: opt.Output,
    rules: opt.Rules = None,
    modality: opt.Modality = "both",
    neutral: opt.Neutral = None,
    baseline: opt.Baseline = "single",
    most_conditions: Annotated[int, typer.Option(min=1, help="The length of the longest fitted rule.")] = 10,
    where: labelled.Where = None,
    root: opt.Root = None,
    fps: opt.Fps = "10",
    jobs: opt.Jobs = None,
    cache: opt.Cache = True,
) -> None:
    """Fit signed weights to a manifest's labels: one short voice rule and one short face rule for each emotion."""
    from semo_av.analysis.method import load_method
    from semo_av.batch.inputs import Scope
    from semo_av.batch.options import Options
    from semo_av.rules.writing import write_rules
    from semo_av.training.dataset import read_listing
    from semo_av.training.fitting import train_rules
    from semo_av.training.saving import new_folder, save_record

    options, start = Options.of(locals()), load_method(rules, "none")
    listing = read_listing(manifest, Scope(neutral=neutral, root=root), where or ())
    with new_folder(output) as folder:
        dataset = labelled.measure_listing(listing, options)
        write_rules(train_rules(dataset, start, most_conditions), folder)
        save_record(listing, dataset, folder)
    terminal.show(
        f"Wrote {output}. Pass it as --rules, or see what changed: semo-av rules diff {start.rules.name} {output}"
    )
    raise typer.Exit(1 if dataset.failures else 0)


@command.command()
def diff(
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="default, thesis or a folder.")],
    after: Annotated[str | None, typer.Argument(metavar="AFTER", help="Another rule set.")] = None,
) -> None:
    """List what is added (+), removed (-) and changed (~). One set alone is compared with default."""
    from semo_av.rules.describing import differences
    from semo_av.rules.loading import load_rules

    names = ("default", before) if after is None else (before, after)
    terminal.show("\n".join(differences(*map(load_rules, names))) or "No differences.")
