"""The form that all evidence takes, and how tables of events are put into it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from recommender.numeric.arrays import Floats, Rows, Sparse


@dataclass(frozen=True)
class Log:
    """Events of one kind. Each has a person, a time (NaN if undated), a weight, and the things it was about."""

    people: Rows
    times: Floats
    weights: Floats
    about: Sparse  # events by things: True where it was about the thing
    things: pl.DataFrame  # in an order that does not depend on the order of the input


Evidence = dict[str, Log]
CONTACT_LOGS = ("contacts", "introductions", "approached")  # their things are the people
HIDDEN_CONTACTS = "hidden contacts"  # like those, but no evidence


def log_of(events: pl.DataFrame, thing: str, things: pl.DataFrame) -> Log:
    """A log in which each event is about the one thing whose row is in the column `thing`."""
    count = len(events)
    about = sp.csr_array(
        (np.ones(count, bool), events[thing].cast(pl.Int32).to_numpy(), np.arange(count + 1, dtype=np.int32)),
        shape=(count, len(things)),
    )
    return log_about(events, about, things)


def log_about(events: pl.DataFrame, about: Sparse, things: pl.DataFrame) -> Log:
    weights = events["weight"].to_numpy() if "weight" in events else np.broadcast_to(np.float32(1), len(events))
    return Log(events["who"].to_numpy(), events["time"].cast(pl.Float64).to_numpy(), weights, about, things)


def numbered(events: pl.DataFrame, *key: str, **facts: pl.Expr) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The events with a column `thing`, and the table of the distinct keys that it points into."""
    events = events.filter(pl.col("who") >= 0)
    distinct = events.group_by(key).agg(**facts).sort(key)
    return events.join(distinct.select(key).with_row_index("thing"), on=key), distinct


def joined(parts: Sequence[tuple[pl.DataFrame, pl.DataFrame]]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Several results of `numbered`, whose keys follow one another, as one."""
    starts = np.cumsum([0, *(len(distinct) for _, distinct in parts)]).tolist()
    events = (events.with_columns(pl.col("thing") + start) for (events, _), start in zip(parts, starts, strict=False))
    return pl.concat(events), pl.concat(distinct for _, distinct in parts)
