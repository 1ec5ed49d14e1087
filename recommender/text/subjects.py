"""Choose, from all that a workspace wrote, the terms that are real subjects."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.numeric.blocks import each_block, each_product, stacked
from recommender.numeric.tallies import tally
from recommender.records import DAY
from recommender.text.barred import barred_spellings
from recommender.text.language import general_frequencies
from recommender.text.terms import Terms, singular, topic_keys
from recommender.text.weighing import USUAL_BURST, judge

_PRIOR_USES = 8  # how many uses it takes before a term's own burstiness counts as much as the usual one
_Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Subjects:
    labels: list[str]  # sorted; one spelling for each of the `topic_keys`
    mentions: csr_array  # posts by labels, True where the post has it
    specific: NDArray[np.float32]  # 0 to 1: how surely it is a subject rather than everyday language
    nameable: NDArray[np.bool_]  # good enough to stand in "You have both posted about X"


def choose_subjects(posts: pl.DataFrame, names: Iterable[str], blocked: Iterable[str]) -> Subjects:
    """The terms that two or more authors use, less people's `names`, `blocked` topics and sensitive matters."""
    authors, count = _numbered(posts.select("author")), len(posts)
    day = pl.when(pl.col("thread").is_null()).then(pl.col("time") // DAY)
    talks = _numbered(posts.select("space", "thread", day))
    found = Terms(posts)
    spellings = found.spellings.with_columns(general_frequencies(found.spellings))
    spellings = spellings.with_columns(key=topic_keys(spellings["text"])).with_row_index("row")
    spellings = spellings.with_columns(repeated=pl.col("posts").sum().over("key") > 1)
    barred, telltale = barred_spellings(spellings, names, blocked)

    allowed = spellings.filter(pl.col("repeated") & ~barred)
    terms = _terms(allowed)
    allowed = allowed.select("key", "row", "is_tag").join(terms.select("key").with_row_index("column"), "key")
    mentions, declared = _mentions(found, allowed, spellings.filter(telltale), len(terms))
    used = _uses(mentions)
    people, loyalty = _spread(mentions, used, authors)
    conversations, burst = _spread(mentions, used, talks)
    terms = terms.with_columns(posts=used, people=people, loyalty=loyalty, conversations=conversations, burst=burst)
    terms = judge(terms.with_row_index("column").filter(pl.col("people") > 1), spellings, count)

    # "#running" is a subject even where "running" is not, but then only the posts with the tag are about it.
    is_declared = _groups_using(declared, authors) > 1
    only_tag = is_declared.copy()
    only_tag[terms.filter("nameable")["column"]] = False
    shared = terms["column"].to_numpy()

    def of_shared_terms(mentions: csr_array, rows: slice) -> csr_array:
        some = mentions[rows]
        some.data[only_tag[some.indices]] = False
        return csr_array((some + declared[rows])[:, shared])

    parts = list(each_block(partial(of_shared_terms, mentions), found.blocks))
    del mentions  # before the parts are copied
    specific = np.where(is_declared[shared], np.float32(1), terms["specific"])
    return Subjects(
        terms["label"].to_list(), stacked(parts), specific, terms["nameable"].to_numpy() | is_declared[shared]
    )


def _mentions(found: Terms, allowed: pl.DataFrame, telltale: pl.DataFrame, terms: int) -> tuple[csr_array, csr_array]:
    """Posts by terms: in any allowed spelling, and as a tag. A telltale phrase's words give it away, so they go too."""
    width = len(found.spellings)
    halves = telltale.select("row", word=pl.concat_list("first", "second")).explode("word")
    implied = _incidence(halves["row"], halves["word"], (width, width))
    spelled, tagged = (
        _incidence(part["row"], part["column"], (width, terms)) for part in (allowed, allowed.filter("is_tag"))
    )

    def read(rows: slice) -> tuple[csr_array, csr_array]:
        uses = found.uses(rows)
        if len(telltale):
            uses = csr_array(uses > uses @ implied)
        mentions = uses @ spelled
        mentions.sort_indices()
        return mentions, uses @ tagged

    mentions, declared = zip(*each_block(read, found.blocks), strict=True)
    return stacked(mentions), stacked(declared)


def _terms(spellings: pl.DataFrame) -> pl.DataFrame:
    """Each term's most used spelling, and its `label`, which leans to the plural: one posts about "compilers"."""
    spellings = spellings.sort("text", "is_tag")
    is_plural = spellings["text"].str.ends_with("s") & (singular(spellings["text"]) != spellings["text"])
    leaning = pl.col("posts") * pl.when(is_plural & ~pl.col("is_tag")).then(4).otherwise(1)
    at = pl.col("index")
    groups = spellings.with_row_index().with_columns(leaning=leaning).group_by("key")
    chosen = groups.agg(most_used=at.get(pl.col("posts").arg_max()), label=at.get(pl.col("leaning").arg_max()))
    chosen = chosen.sort("label")
    return spellings[chosen["most_used"]].with_columns(label=spellings["text"].gather(chosen["label"]))


def _numbered(columns: pl.DataFrame) -> _Counts:
    return (columns.hash_rows().rank("dense") - 1).cast(pl.Int32).to_numpy()


def _spread(mentions: csr_array, uses: _Counts, groups: _Counts) -> tuple[_Counts, NDArray[np.float64]]:
    """How many groups of posts use each term, and by what share that is fewer than if its uses were scattered."""
    using = _groups_using(mentions, groups)
    lengths = np.diff(mentions.indptr)
    scattered = np.interp(uses, _reached_by_chance(lengths), _reached_by_chance(np.bincount(groups, lengths)))
    return using, (scattered - using + _PRIOR_USES * USUAL_BURST) / (scattered + _PRIOR_USES)


def _reached_by_chance(lengths: NDArray[np.number]) -> NDArray[np.float64]:
    """How many texts of these lengths hold a word that falls at random, at each of a fixed series of rates."""
    sizes, how_many = np.unique(lengths, return_counts=True)
    return np.asarray(-np.expm1(-np.outer(np.geomspace(1e-10, 10, 200), sizes)) @ how_many)


def _groups_using(mentions: csr_array, groups: _Counts) -> _Counts:
    members = _incidence(groups, np.arange(len(groups)), (groups.max(initial=0) + 1, len(groups)))
    return np.asarray(sum(each_product(lambda some: _uses(some).astype(np.int32), members, mentions)), np.int64)


def _uses(mentions: csr_array) -> _Counts:
    return tally(mentions.indices, mentions.shape[1])


def _incidence(rows: Collection[int], columns: Collection[int], shape: tuple[int, int]) -> csr_array:
    at = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.ones(len(rows), bool), at), shape=shape)
