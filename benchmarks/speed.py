"""Time Hallway's work beside its peers, in one run. Needs the `bench` extra and an otherwise idle machine."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from sqlalchemy import create_engine, make_url

from benchmarks.harness import HALLWAY, ROOT, Measurement, made_up_export, measure, run_benchmark, yardstick

AS_IMPLICIT_ADVISES = {"OPENBLAS_NUM_THREADS": "1"}


class Part(StrEnum):
    recommend = "recommend"
    peers = "peers"
    storage = "storage"
    service = "service"  # on the databases that `storage` leaves, and so only with it
    commands = "commands"
    pruning = "pruning"
    events = "events"


def main(
    exports: Annotated[list[Path] | None, typer.Argument(help="Real exports, instead of the made-up company.")] = None,
    people: int = 7000,
    messages: int = 1_000_000,
    postgres: Annotated[str | None, typer.Option(help="The URL of a server on which to create a database.")] = None,
    only: Annotated[list[Part] | None, typer.Option(help="Run only these parts.")] = None,
) -> None:
    parts = only or list(Part)
    servers = {"SQLite": None} | ({"PostgreSQL": postgres} if postgres else {})
    print(f"hallway --help: {min(measure([HALLWAY, '--help']).seconds for _ in range(5)):.2f} s")
    for export in exports or [made_up_export(people, messages)]:
        print(f"{export.name} ({export.stat().st_size / 1e6:,.1f} MB)")
        _show("unzip + json.loads", baseline := yardstick(export))
        if Part.recommend in parts or Part.peers in parts:
            _show("recommend", ours := measure([HALLWAY, "recommend", export, "--format", "jsonl"]), baseline)
        if Part.peers in parts:
            script = ROOT / "benchmarks" / "do_it_yourself.py"
            theirs = measure([sys.executable, script, export], environment=AS_IMPLICIT_ADVISES)
            print(f"  {'tf-idf + ALS':26}{theirs}: {theirs.seconds / ours.seconds:.2f}× Hallway's time")
            run_benchmark("scoring", str(export))
        for name, server in servers.items() if Part.storage in parts else ():
            with _database(server) as url:
                environment = {"HALLWAY_DATABASE_URL": url}
                measure([HALLWAY, "settings", "retention_days=36500"], environment=environment)
                _show(f"import, {name}", measure([HALLWAY, "import", export], environment=environment), baseline)
                _show(f"score, {name}", measure([HALLWAY, "score"], environment=environment), baseline)
                if Part.service in parts and not exports:
                    run_benchmark("service", url, str(export))
        for part in (Part.commands, Part.pruning):
            if part in parts:
                run_benchmark(part, str(export))
    if Part.events in parts and not exports:
        run_benchmark("events")


def _show(work: str, measured: Measurement, baseline: Measurement | None = None) -> None:
    ratio = f": {measured.seconds / baseline.seconds:.2f}× unzip + json.loads" if baseline else ""
    print(f"  {work:26}{measured}{ratio}", flush=True)


@contextmanager
def _database(server: str | None) -> Iterator[str]:
    if not server:
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/hallway.db"
        return
    url, name = make_url(server).set(drivername="postgresql+psycopg"), f"hallway_benchmark_{token_hex(4)}"
    with create_engine(url, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


if __name__ == "__main__":
    typer.run(main)
