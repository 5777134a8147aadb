"""The entry point: it gathers the commands, and turns our errors into messages and exit statuses."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer

from semo_av.cli import commands
from semo_av.cli.terminal import warn
from semo_av.errors import RuleError, SemoError, UsageError
from semo_av.version import __version__


def _print_version(asked: bool) -> None:
    if asked:
        print(f"semo-av {__version__}")
        raise typer.Exit


def build_app() -> typer.Typer:
    """Command modules import heavy libraries only inside their functions, so that help is instant."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def describe(
        version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
    ) -> None:
        """Say which emotion each person expresses in a recording, when, and why."""

    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        name = module.name.replace("_", "-")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it cannot encode every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None:  # The process ends with the command, and a last sweep for garbage takes a tenth of a second.
        atexit.register(gc.freeze)
    try:
        build_app()(arguments, prog_name="semo-av")
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        sys.exit(1)
    except (SemoError, ImportError) as error:
        warn(str(error))
        sys.exit(2 if isinstance(error, UsageError | RuleError) else 1)
