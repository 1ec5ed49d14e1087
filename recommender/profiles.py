"""Each person's top things per signal, as one matrix in which every similarity is a sum over things in common."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from recommender.numeric.arrays import Floats, Mask, Rows, Sparse, holders, rows_of, sparse, with_values
from recommender.numeric.blocks import side_by_side
from recommender.rules import Rules, blocked
from recommender.snapshot import Snapshot
from recommender.sources.catalogue import SIGNAL_NAMES, SIGNALS, Signal
from recommender.sources.low_rank import CIRCLES, THEMES, circles, themes

# The signals that have no things, and their columns of `Profiles.views`.
VIEWS = {SIGNAL_NAMES.index("circles"): slice(CIRCLES), SIGNAL_NAMES.index("themes"): slice(CIRCLES, CIRCLES + THEMES)}
PLACES = ("channels", "groups", "activity")
# Nobody else can come to have a past thread, but a newcomer may pick a channel or topic that only one person has.
PICKABLE = ("channels", "groups", "interests", "topics")
LARGEST_SPECIFIC = 250
# Channels that are about anything, so that being there shows no interest.
CATCH_ALL = (
    r"(?i)^#(?:general|random|misc|chat|chatter|social|lounge|water-?cooler|off[-_]?topic|announcements?|news|welcome"
    r"|intros?|introductions?|introduce[-_]yourself|hello|feedback|meta|help|everyone|all|all[-_]hands|company"
    r"|test|bots?|(?:\w+[-_])?invites?)$"
)


@dataclass(frozen=True)
class Profiles:
    """The columns of `vectors` are the rows of `things`: a `THINGS` table, grouped by signal, with two more columns.

    `signal` is the signal that the thing counts toward. `mirror` is the thing that it is matched with in the other
    person: itself, except where one's interest meets the other's topic, or one's applause meets its recipient.
    """

    things: pl.DataFrame
    vectors: Sparse  # people by things
    views: Floats  # people by the dimensions of the low-rank views

    @cached_property
    def signal_of(self) -> Rows:
        return self.things["signal"].to_numpy()

    @cached_property
    def mirror(self) -> Rows:
        return self.things["mirror"].to_numpy()

    @cached_property
    def mirrored(self) -> Sparse:
        columns = self.mirror[self.vectors.indices]
        mirrored: Sparse = sp.csr_array((self.vectors.data.copy(), columns, self.vectors.indptr), self.vectors.shape)
        mirrored.sort_indices()
        return mirrored

    @cached_property
    def known(self) -> Mask:
        """People by signals: whether the signal knows anything about the person."""
        known = np.zeros((self.vectors.shape[0], len(SIGNALS)), bool)
        known[rows_of(self.vectors), self.signal_of[self.vectors.indices]] = True
        for signal, columns in VIEWS.items():
            known[:, signal] = self.views[:, columns].any(axis=1)
        return known

    def of(self, rows: Rows) -> "Profiles":
        """The profiles of these people alone, in this order. Row -1 is someone of whom nothing is known."""
        found = np.flatnonzero(rows >= 0)
        pick = sparse(found, rows[found], (len(rows), self.vectors.shape[0]))
        vectors = self.vectors[rows[found]]
        starts = vectors.indptr[pick.indptr]
        vectors = sp.csr_array((vectors.data, vectors.indices, starts), shape=(len(rows), len(self.things)))
        return Profiles(self.things, vectors, pick @ self.views)

    def in_common(self, ones: Rows, others: Rows) -> Sparse:
        """Pairs by things: what each thing adds to the pair's similarity."""
        return sp.csr_array(self.vectors[ones].multiply(self.mirrored[others]))

    def similarities(self, ones: Rows, others: Rows, in_common: Sparse) -> Floats:
        """Pairs by signals: x >= 0, or NaN where the signal is absent for either person."""
        cell = rows_of(in_common) * len(SIGNALS) + self.signal_of[in_common.indices]
        x = np.bincount(cell, in_common.data, len(ones) * len(SIGNALS)).reshape(-1, len(SIGNALS)).astype(np.float32)
        for signal, columns in VIEWS.items():
            x[:, signal] = np.einsum("ij,ij->i", self.views[ones, columns], self.views[others, columns]).clip(0)
        return np.where(self.known[ones] & self.known[others], x, np.nan)


@dataclass(frozen=True)
class _Part:
    things: pl.DataFrame
    vectors: Sparse
    view: Floats | None = None  # the low-rank view of the same evidence


def build_profiles(snapshot: Snapshot, rules: Rules) -> Profiles:
    company = sum(person.standing == "member" for person in rules.people.persons)
    measured = [signal for signal in SIGNALS if signal.measure]
    found = side_by_side(lambda signal: _measured(signal, snapshot, rules, company), measured)
    parts = {signal.name: part for signal, part in zip(measured, found, strict=True)}
    parts["interests_in_topics"] = _interests_in_topics(parts["interests"], parts["topics"])
    parts["applauded"] = _applauded(snapshot)

    tables, start = [], 0
    ordered = [(index, parts[name]) for index, name in enumerate(SIGNAL_NAMES) if name in parts]
    for index, part in ordered:
        tables.append(
            part.things.with_columns(mirror=(pl.col("mirror") + start).cast(pl.Int32), signal=pl.lit(index, pl.Int8))
        )
        start += len(part.things)
    vectors = sp.hstack([part.vectors for _, part in ordered], format="csr")
    vectors.sort_indices()
    views = np.hstack([view for name in ("contacts", "topics") if (view := parts[name].view) is not None])
    return Profiles(pl.concat(tables, how="vertical_relaxed", rechunk=True), vectors, views)


def _measured(signal: Signal, snapshot: Snapshot, rules: Rules, company: int) -> _Part:
    assert signal.measure
    things, amounts = snapshot.things(signal.name), snapshot.amounts(signal.name, signal.half_life)
    view = circles(amounts) if signal.name == "contacts" else None
    amounts = without_hidden(amounts, things, rules)
    sizes, vectors = holders(amounts), signal.measure(amounts, things["worth"].to_numpy(), signal.keep)
    del amounts
    kept = np.flatnonzero(holders(vectors) > (0 if signal.name in PICKABLE else 1))
    described = things[kept].with_columns(size=pl.max_horizontal("size", pl.Series(sizes[kept], dtype=pl.Int32)))
    described = described.with_columns(specific=_is_specific(signal.name, company), mirror=np.arange(len(kept)))
    vectors = vectors[:, kept]
    return _Part(described, vectors, themes(vectors) if signal.name == "topics" else view)


def without_hidden(matrix: Sparse, things: pl.DataFrame, rules: Rules) -> Sparse:
    """People by things, less what each person has hidden."""
    for account, keys in rules.policy.hidden.items():
        if (row := rules.people.row_of.get(account)) is not None:
            cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
            hidden = pl.any_horizontal(pl.col("key", "space").is_in(list(keys)), blocked(pl.col("topic"), keys))
            matrix.data[cells] *= ~things[matrix.indices[cells]].select(hidden.fill_null(False)).to_series().to_numpy()
    matrix.eliminate_zeros()
    return matrix


def _is_specific(signal: str, company: int) -> pl.Expr:
    """A place is a reason only if it is small beside the company and about something. The same day never is."""
    catch_all = pl.col("place").str.contains(CATCH_ALL).fill_null(False)
    if signal in PLACES:
        largest = min(max(company // 4, min((company + 1) // 2, 25)), LARGEST_SPECIFIC)
        return pl.col("specific") & (pl.col("size") <= largest) & ~catch_all
    if signal in ("threads", "reacted"):
        return pl.col("specific") & (pl.col("topic").is_not_null() | ~catch_all)
    return pl.col("specific") & (signal != "days")


def _crossed(things: pl.DataFrame, ones: Sparse, others: Sparse) -> _Part:
    """Each thing twice, once for each role, with each copy the mirror of the other."""
    count = len(things)
    twice = pl.concat([things, things]).with_columns(mirror=np.roll(np.arange(2 * count), count))
    return _Part(twice, sp.hstack([ones, others], format="csr"))


def _interests_in_topics(interests: _Part, topics: _Part) -> _Part:
    both = interests.things.with_row_index("stated").join(
        topics.things.select("key").with_row_index("discussed"), on="key", maintain_order="left"
    )
    stated, discussed = both["stated"].to_numpy(), both["discussed"].to_numpy()
    return _crossed(both.drop("stated", "discussed"), interests.vectors[:, stated], topics.vectors[:, discussed])


def _applauded(snapshot: Snapshot) -> _Part:
    amounts = snapshot.amounts("applauded", SIGNALS[SIGNAL_NAMES.index("applauded")].half_life)
    everyone = np.arange(snapshot.size)
    recipients = sparse(everyone, everyone, amounts.shape, holders(amounts) > 0)
    recipients.eliminate_zeros()
    things = snapshot.things("applauded").with_columns(mirror=0)
    return _crossed(things, with_values(amounts, np.log1p(amounts.data)), recipients)
