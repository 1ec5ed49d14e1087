"""A copy of all that is stored about one person. Nothing in it tells of others' votes, settings or avoid lists."""

from typing import Any

import msgspec
import polars as pl
from sqlalchemy import ColumnElement, Connection, Table, or_, select

from bot.services.context import Context
from bot.services.personal.known import known_about
from bot.services.personal.own_settings import held
from bot.services.removing.erasure import without_erased
from bot.storage import controls, pairs, people, posts, spaces
from bot.storage.people import Person
from bot.storage.schema import columns_holding
from bot.storage.sql import among
from recommender.identity import name_of
from recommender.records import Records

ABOUT = "All that Hallway holds about you. Times are seconds since 1970 (UTC). `names` says what each id stands for."

_TOLD_OTHERWISE = (people.marks, people.accounts, controls.controls, controls.avoids)
_ROLES = {"reactions": "reactors", "replied_to": "repliers", "addressed_in": "addressed"}


def copy_of_data(context: Context, account: str) -> dict[str, Any]:
    """Ready for JSON."""
    with context.read() as connection:
        person = held(connection, account)
        theirs = [person.account.id, *person.account.aliases]
        copy: dict[str, Any] = {
            "accounts": people.load_accounts(connection, theirs),
            "controls": msgspec.structs.asdict(person.controls),
            "avoids": [p.account.id for p in people.by_ids(connection, controls.avoided_by(connection, person.id))],
            **{table.name: _rows(connection, table, person) for table in _own_tables()},
            **_public_activity(connection, theirs, context.clock()),
        }
        copy = msgspec.to_builtins(copy)
        ids = _texts(copy)
        names = {space.id: space.name for space in spaces.load(connection, ids)}
        names |= {each.id: name_of(each) for each in people.load_accounts(connection, ids)}
    items = known_about(context, account).items
    worked_out = {kind: [item.key for item in items if item.kind == kind] for kind in ("topics", "words", "links")}
    return {"about": ABOUT, **copy, **worked_out, "names": dict(sorted(names.items()))}


def as_file(copy: dict[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(copy), indent=1)


def _own_tables() -> list[Table]:
    return [c.table for c in columns_holding("person") if c.name == "person" and c.table not in _TOLD_OTHERWISE]


def _rows(connection: Connection, table: Table, person: Person) -> list[dict[str, Any]]:
    """With account ids in place of Hallway's own numbers for people."""
    rows = [row._asdict() for row in connection.execute(select(table).where(table.c.person == person.id))]
    columns = [column.name for column in columns_holding("person") if column.table is table]
    named = people.by_ids(connection, {row[column] for row in rows for column in columns} - {None})
    key_of = {each.id: each.account.id for each in named}
    return [row | {column: key_of.get(row[column]) for column in columns} for row in rows]


def _public_activity(connection: Connection, theirs: list[str], now: float) -> dict[str, Any]:
    """Of other people's posts, only which they were."""

    def posts_where(condition: ColumnElement[bool]) -> pl.DataFrame:
        """Somebody who was erased a moment ago is still in the stored ones."""
        return without_erased(connection, Records(posts=posts.load(connection, condition)), now).posts

    involved, contact = posts_where(posts.involving(theirs)), pairs.contacts.c
    declared = select(pairs.contacts).where(or_(among(contact.one, theirs), among(contact.other, theirs)))
    return {
        "memberships": spaces.load_members(connection, accounts=theirs).to_dicts(),
        "posts": posts_where(among(posts.posts.c.author, theirs)).to_dicts(),
        **{
            name: involved.explode(role).filter(pl.col(role).is_in(theirs)).select("space", "key").to_dicts()
            for name, role in _ROLES.items()
        },
        "met": sorted({each for pair in pairs.met_with(connection, theirs) for each in pair} - set(theirs)),
        "contacts": [row._asdict() for row in connection.execute(declared)],
    }


def _texts(value: object) -> set[str]:
    """Every string in nested lists and dictionaries that could be an id."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return {text for each in value for text in _texts(each)}
    return {value} if isinstance(value, str) and ":" in value else set()
