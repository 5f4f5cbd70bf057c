"""The sentences of a guarantee, for every command: its probability, its unit, its assumptions and its target."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from flint import fmpq

from pacbound.exact.decimals import RoundedDecimal
from pacbound.exact.numbers import percent, spell
from pacbound.spelling import option

if TYPE_CHECKING:
    from pacbound.guarantees.certificate import Certificate


def plural(count: object, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def confidence(delta: fmpq | RoundedDecimal | None) -> str:
    """Exactly 1 - delta."""
    if delta is None:
        return "1 - delta"
    if isinstance(delta, RoundedDecimal):
        if delta.decade() < -4:
            return f"1 - {delta}"
        delta = delta.rational() if delta.decade() < 0 else fmpq(1)
    if delta >= fmpq(1, 10**6):
        return percent(1 - fmpq(delta))
    return f"1 - {spell(fmpq(delta))}"


def with_probability(delta: fmpq | RoundedDecimal | None) -> str:
    return f"With probability at least {confidence(delta)}"


def unit_detail(proof: "Certificate") -> str:
    """To follow a unit's name: the column that gives it, and which of its rows the claim covers if not all."""
    if proof.new_groups:
        return f" (by {proof.unit_column}, among rows whose {proof.new_groups} is new that day)"
    return f" (by {proof.unit_column})" if proof.unit_column else ""


def unit_scope(proof: "Certificate") -> str:
    """What a claim is about, to follow its subject. It is empty where that is simply a new row."""
    by = unit_detail(proof)
    return {
        "row": "",
        "group": f" on a new group{by}",
        "item": f" on a new item{by}",
        "day": f" on a later day{by}",
        "distinct row": " on a new row, with copies counted once,",
    }[proof.unit]


def claim(proof: "Certificate", subject: str, relation: str | None = None) -> str:
    """Such as "With probability at least 95%, this rule's true error on a new group is at most 5%", with no full stop.

    `relation` replaces "at most 5%", for a metric that has units of its own.
    """
    relation = relation or f"at most {percent(proof.bound)}"
    return f"{with_probability(proof.exact_delta)}, {subject}{unit_scope(proof)} is {relation}"


def vacuous(proof: "Certificate") -> str:
    if proof.unit == "row":
        return "The certificate is vacuous: these rows prove nothing about new ones."
    by = unit_detail(proof)
    return (
        f"The certificate is vacuous: a test on {plural(proof.units, proof.unit)}{by} proves nothing about new ones, "
        "however many rows they hold."
    )


def assumed(assumptions: Sequence[str]) -> str:
    """Each assumption is a clause, and becomes a sentence of its own."""
    sentences = (f"{each[0].upper()}{each[1:]}." for each in assumptions)
    return f"This assumes the following. {' '.join(sentences)}"


def target_sentence(meets: bool | None, even: int | None, likely: int | None, units: str, flag: str = "eps") -> str:
    """`even` and `likely` are the numbers of units that reach the target with 50% and 80% power.

    A missed target is never called disproved, since that claim would not hold together with the bound beside it.
    """
    if meets is None:
        return ""
    if meets:
        return f"The target of {option(flag)} is met."
    missed = f"The target of {option(flag)} is missed"
    if even is None:
        return f"{missed}, and at this rate no number of {units} would reach it."
    if likely is None:
        return f"{missed}. At this rate, about {even:,} {units} would have an estimated 50% chance of reaching it."
    return (
        f"{missed}. At this rate, about {likely:,} {units} would have an estimated 80% chance of reaching it, and "
        f"{even:,} about 50%."
    )
