"""semo-av rules"""

from typing import Annotated

import typer

from semo_av.cli import options as opt

command = typer.Typer(no_args_is_help=True, help="Read, check, copy, fit and compare rule sets.")

Name = Annotated[str, typer.Argument(metavar="default|thesis|DIR", help="A rule set.")]


@command.command()
def show(name: Name = "default") -> None:
    """Print every rule and unit in plain words."""
    from semo_av.rules.describing import describe
    from semo_av.rules.loading import load_rules

    print("\n".join(describe(load_rules(name))))


@command.command()
def check(name: Name = "default") -> None:
    """Find mistakes. Each is given with its file, line and cause, and the exit status is then 1."""
    from semo_av.errors import InputError, RuleError
    from semo_av.rules.loading import load_rules

    try:
        rules = load_rules(name)
    except RuleError as error:
        raise InputError(str(error)) from error
    print(f"{name}: no mistakes in {len(rules.rules)} rules, {len(rules.units)} units, {len(rules.emotions)} emotions")


@command.command()
def export(name: Name, output: opt.Output) -> None:
    """Write a whole copy to edit, with its JSON Schema."""
    from semo_av.rules.loading import load_rules
    from semo_av.rules.writing import write_rules

    write_rules(load_rules(name), output)
    print(f"Wrote {output}. Edit it, and pass it as --rules.")


@command.command()
def diff(before: Name, after: Name) -> None:
    """List what is added (+), removed (-) and changed (~)."""
    from semo_av.rules.describing import differences
    from semo_av.rules.loading import load_rules

    print("\n".join(differences(load_rules(before), load_rules(after))) or "No differences.")
