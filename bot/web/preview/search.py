"""Find people while somebody types."""

import polars as pl

from recommender.identity import People, name_of
from recommender.records import Account, native
from recommender.suggesting.lookup import folded, near_matches


class Directory:
    def __init__(self, people: People) -> None:
        self._people = people
        entries = [
            (folded(name_of(p)), " " + folded(" ".join((p.handle, p.email, native(p.id), p.title, p.team))))
            for p in people.persons
        ]
        table = pl.DataFrame(entries, {"name": pl.String, "details": pl.String}, orient="row")
        self._entries = table.with_row_index("row").sort("name", "row")

    def find(self, typed: str) -> list[Account]:
        """Those in whose name each word is, or whose handle, address, id, title or team has a word that starts so."""
        wanted, found, name = folded(typed).removeprefix("@"), self._entries, pl.col("name")
        for word in dict.fromkeys(wanted.split()):
            found = found.filter(_has(name, word) | _has(pl.col("details"), f" {word}"))
        nearness = name == wanted, name.str.starts_with(wanted), _has(name, f" {wanted}"), _has(name, wanted)
        rows = found.select(pl.col("row").sort_by(nearness, descending=True, maintain_order=True))["row"]
        return list(map(self._people.persons.__getitem__, rows.to_list()))

    def spelled_like(self, typed: str) -> list[Account]:
        return [self._people[row] for row in near_matches(self._people, typed)]


def _has(text: pl.Expr, part: str) -> pl.Expr:
    return text.str.contains(part, literal=True)
