"""Evidence from talking together: threads, reactions and who spoke to whom."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from recommender.evidence.index import Index
from recommender.evidence.log import CONTACT_LOGS, HIDDEN_CONTACTS, Evidence, Log, joined, log_of, numbered
from recommender.numeric.arrays import Sparse, rows_of, sparse
from recommender.numeric.blocks import blocks, each_block, each_product
from recommender.numeric.columns import beside
from recommender.numeric.tallies import runs, tally
from recommender.records import placed_ties, unread_replies

MOST_BLOCKS = 40  # each takes a pass over all posts
_COLUMNS = ("space", "key", "author", "time", "thread", "addressed", "repliers", "last_reply", "reactors")
_Numbered = tuple[pl.DataFrame, pl.DataFrame]


@dataclass(frozen=True)
class Occasions:
    """Threads, or posts that drew reactions, while their topics are not yet known."""

    log: Log
    posts: Sparse  # the log's things by the events of the log of topics

    def with_topics(self, topics: Log, least: int) -> Log:
        return replace(self.log, things=self.log.things.with_columns(topic=_main_subjects(self.posts, topics, least)))


def conversations(posts: pl.DataFrame, index: Index) -> tuple[Occasions, Occasions, Log, pl.DataFrame]:
    """Threads, reactions, applause, and pairs for `contacts`. No conversation spans spaces, so a few go at a time."""
    row_in_topics = pl.when(pl.col("who") >= 0).then((pl.col("who") >= 0).cum_sum() - 1)
    posts = beside(posts[*_COLUMNS, "who", "where"], post=posts.select(row_in_topics).to_series())

    def read(spaces: slice) -> tuple[_Numbered, _Numbered, pl.DataFrame]:
        some = posts.filter(pl.col("where").is_between(spaces.start, spaces.stop, "left")).rechunk()
        unread = unread_replies(some)
        return _threads(some, unread, index), _reactions(some, index), _spoken(placed_ties(some, unread), index)

    ends = np.cumsum(tally(posts["where"].to_numpy() + 1, len(index.spaces) + 1))
    parts = list(each_block(read, blocks(ends - ends[0], MOST_BLOCKS)))
    threads, reactions = joined([part[0] for part in parts]), joined([part[1] for part in parts])
    written = len(posts) - posts["post"].null_count()
    return (
        _occasions(*threads, written, index),
        _occasions(reactions[0].drop("weight"), reactions[1], written, index),
        log_of(reactions[0].filter(pl.col("author") >= 0), "author", index.people_things),
        pl.concat(part[2] for part in parts),
    )


def contacts(spoken: pl.DataFrame, declared: pl.DataFrame, index: Index) -> Evidence:
    """The `CONTACT_LOGS`; and `HIDDEN_CONTACTS`, made where either has hidden the space, which only keep apart."""
    hidden, people = spoken.filter("hidden"), index.people_things
    pairs = pl.concat([spoken.filter(~pl.col("hidden")).drop("hidden"), _as_people(declared, index)])
    both_ways = _both_ways(pairs)
    logs = both_ways, _first_times(both_ways), both_ways[: len(pairs)], _both_ways(hidden.drop("hidden"))
    kinds = *CONTACT_LOGS, HIDDEN_CONTACTS
    return {kind: log_of(events, "other", people) for kind, events in zip(kinds, logs, strict=True)}


def _threads(posts: pl.DataFrame, unread: pl.DataFrame, index: Index) -> _Numbered:
    written = posts.select("post", "who", "where", "time", key="thread")
    unread = index.locate(unread, "replier").select(post=None, who="who", where="where", time="time", key="thread")
    taking_part = pl.concat([written, unread], how="vertical_relaxed").drop_nulls("key")
    events, distinct = numbered(taking_part, "where", "key", time=pl.col("time").min(), post=pl.col("post"))
    return events.group_by("who", "thing").agg(pl.col("time").max()), distinct


def _reactions(posts: pl.DataFrame, index: Index) -> _Numbered:
    reactions = posts.select("space", "key", "time", "reactors", "post", author="who").explode("reactors")
    reactions = index.locate(reactions, "reactors").filter(pl.col("who") != pl.col("author"))
    events, distinct = numbered(reactions, "where", "key", time=pl.col("time").min(), post=pl.col("post").min())
    events = events.select("who", "thing", "time", "author").unique(["who", "thing"])
    return events.with_columns(weight=1 / pl.len().over("thing")), distinct.with_columns(post=pl.concat_list("post"))


def _occasions(events: pl.DataFrame, distinct: pl.DataFrame, written: int, index: Index) -> Occasions:
    read = distinct.select("post").with_row_index("thing").explode("post").drop_nulls()
    distinct = distinct.with_columns(pl.col("key") + "")  # a copy, or the keys of all posts would stay in memory
    log = log_of(events, "thing", index.things_in_spaces(distinct))
    return Occasions(log, sparse(read["thing"], read["post"], (len(distinct), written)))


def _main_subjects(posts_of: Sparse, topics: Log, least: int) -> pl.Series:
    """For each set of posts, the nameable topic that marks it most, of those that `least` of them bring up."""
    rarity = np.log1p(len(topics.people) / (1 + tally(topics.about.indices, len(topics.things))))
    marking = (rarity * topics.things["specific"].to_numpy() * topics.things["worth"].to_numpy()).astype(np.float32)

    def best(counts: Sparse) -> pl.Series:
        counts.data = (counts.data - least + 1) * marking[counts.indices]
        counts.eliminate_zeros()
        rows, most = rows_of(counts), np.zeros(counts.shape[0], np.float32)
        np.maximum.at(most, rows, counts.data)
        tops, first = counts.data == most[rows], np.full(len(most), len(marking), counts.indices.dtype)
        np.minimum.at(first, rows[tops], counts.indices[tops])
        return pl.Series(first).set(pl.Series(most == 0), None)

    return topics.things["key"].gather(pl.concat(each_product(best, posts_of, topics.about)))


def _spoken(ties: pl.DataFrame, index: Index) -> pl.DataFrame:
    where = index.where(ties["space"])
    pairs = _as_people(ties.with_columns(where=where), index)
    return pairs.with_columns(hidden=index.has_hidden("who") | index.has_hidden("other")).drop("where")


def _as_people(pairs: pl.DataFrame, index: Index) -> pl.DataFrame:
    people = pl.DataFrame({"who": index.who(pairs["one"]), "other": index.who(pairs["other"])})
    pairs = people.hstack(pairs.drop("one", "other", "space", strict=False))
    return pairs.filter(pl.col("who") >= 0, pl.col("other") >= 0, pl.col("who") != pl.col("other"))


def _both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([pairs, pairs.select(who="other", other="who", time="time")], rechunk=True)


def _first_times(pairs: pl.DataFrame) -> pl.DataFrame:
    """Each pair once, in order. An undated time counts as the earliest."""
    codes = pairs["who"].to_numpy().astype(np.int64) << 32 | pairs["other"].to_numpy()
    order, ends = runs(codes)
    times = np.minimum.reduceat(pairs["time"].to_numpy()[order], ends[:-1])
    return pairs["who", "other"][order[ends[:-1]]].with_columns(time=pl.Series(times))
