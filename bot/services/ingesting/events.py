"""Keep what is stored current from Slack's events. Duplicates and disorder are harmless."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from typing import Any

import polars as pl
from sqlalchemy import Connection

from bot.services.context import Context
from bot.services.ingesting import ingest
from bot.services.ingesting.slack_reading import reading, slack_accounts
from bot.storage import cursors, posts, spaces
from bot.storage.database import RECORDS, lock
from bot.storage.sql import among
from connectors.slack.events import HANDLERS, Stored, to_batch
from recommender.records import SLACK

EVENT_TYPES = tuple(HANDLERS)


def apply_events(context: Context, events: Sequence[Mapping[str, Any]]) -> None:
    """Takes the `event` of each payload. They commit together, and many cost little more than one."""
    with context.write(patient=True) as connection:
        lock(connection, RECORDS)
        now = context.clock()
        ingest.apply(connection, SLACK, to_batch(events, _stored(connection), reading(connection), now), now)


def _stored(connection: Connection) -> Stored:
    return Stored(
        note=cache(partial(cursors.get, connection, SLACK)),
        space=cache(lambda id: next(iter(spaces.load(connection, [id])), None)),
        accounts=lambda ids: slack_accounts(connection, ids),
        posts=lambda keys: _posts(connection, keys),
    )


def _posts(connection: Connection, keys: Collection[tuple[str, str]]) -> pl.DataFrame:
    """May hold a few more: a post of one of the spaces that has the key of another's."""
    in_spaces = among(posts.posts.c.space, {space for space, _ in keys})
    return posts.load(connection, in_spaces, among(posts.posts.c.key, {key for _, key in keys}))
