"""One hypothesis class as the theorems see it: its size, VC dimension and growth, as far as they are known."""

from collections.abc import Callable
from functools import cache, cached_property

from flint import arb, ctx, fmpq

from pacbound.classes.family import Family, Shape
from pacbound.errors import PacboundError
from pacbound.exact.balls import Balls, Number, Rationals
from pacbound.exact.expression import Expression
from pacbound.exact.figures import floor
from pacbound.exact.search import LARGEST, compare
from pacbound.exact.tails import phi

MOST_SIZE_BITS = 4000  # of lg|H|, so that every answer within the limit on digits is in reach


@cache
def formula(text: str) -> Expression:
    """One of the families' own expressions."""
    return Expression(text, "the class", ("d", "k", "t"))


class Hypotheses:
    """A class known only by what the user says of it. `Named` adds the facts of a family."""

    family: Family | None = None
    missing: tuple[str, ...] = ()  # the parameters left open, for a closed form
    shape = Shape()

    def __init__(
        self,
        size: Expression | None = None,
        size_is_exact: bool = True,
        vc: int | None = None,
        growth: Expression | None = None,
    ) -> None:
        self.size_formula, self.growth_formula = size, growth
        self._size_is_exact, self._vc = size_is_exact, vc
        self._sizes: dict[tuple[int, bool], Number] = {}
        self._logs: dict[tuple[type, int, bool], Number] = {}

    @property
    def finite(self) -> bool:
        return self.size_formula is not None

    @property
    def has_vcdim(self) -> bool:
        return self.finite or self._vc is not None

    @cached_property
    def unlearnable(self) -> bool:
        """Whether the dimension is infinite. A growth function is taken as 2^n if it keeps up for 1,000 digits."""
        if self.has_vcdim or not self.growth_formula:
            return not self.has_vcdim
        return self._shatters(100) and self._shatters(LARGEST)

    def _shatters(self, n: int) -> bool:
        return bool(compare(lambda math: (n - fmpq(1, 2), math.lg(self.growth(math, n))), n.bit_length()).holds)

    @property
    def noun(self) -> str:
        facts = [f"{'' if self._size_is_exact else 'at most '}{self.size_text} candidate rules"] * self.finite
        facts += [f"VC dimension {self._vc}"] * (self._vc is not None)
        facts += [f"growth function at most {self.growth_formula.text}"] if self.growth_formula else []
        return f"rule in a class with {' and '.join(facts)}" if facts else "rule in such a class"

    @property
    def size_text(self) -> str:
        return self.size_formula.text if self.size_formula else "infinite"

    def _count(self, math: Balls, textbook: bool) -> Number:
        assert self.size_formula
        return self.size_formula.read(math)

    def size(self, math: Balls, textbook: bool = False) -> Number:
        """An upper bound on the number of rules: the textbook's, or the sharpest proved."""
        key = ctx.prec, textbook
        if key not in self._sizes:
            self._sizes[key] = self._count(Rationals(), textbook)
        return math.number(self._sizes[key])

    def log_size(self, math: Balls, textbook: bool) -> Number:
        key = type(math), ctx.prec, textbook
        if key not in self._logs:
            self._logs[key] = math.log(self.size(math, textbook))
        return self._logs[key]

    def _has_rules(self, count: int) -> bool:
        return bool(compare(lambda math: (count, self.size(math))).holds)

    @cached_property
    def is_single_rule(self) -> bool:
        return self.finite and not self.missing and bool(compare(lambda math: (self.size(math), 1)).holds)

    @cached_property
    def fewest_rules(self) -> int:
        """A proved lower bound on the number of distinct rules, counted no further than 3."""
        if self.finite and self._size_is_exact:
            return 1 + self._has_rules(2) + self._has_rules(3)
        return min(3, 2 ** min(self.vc_lower, 2))

    @cached_property
    def log2_size(self) -> int:
        """floor(lg|H|), rounded up if in doubt: shattering v points takes 2^v rules."""
        with ctx.workprec(128):
            bits = floor(arb(self.size(Balls())).log().upper()).bit_length()
        with ctx.workprec(128 + bits):
            size = self.size(Rationals())
            if isinstance(size, arb):
                return floor(Balls().lg(size).upper())
        return int(size.floor().bit_length()) - 1

    @cached_property
    def vc_lower(self) -> int:
        if self._vc is not None:
            return self._vc
        return int(self.finite and self._size_is_exact and self._has_rules(2))

    @cached_property
    def vc_upper(self) -> int:
        """Only for a class that `has_vcdim`."""
        return self.log2_size if self._vc is None else self._vc

    def typed_growth(self, math: Balls, n: int) -> Number:
        assert self.growth_formula
        return self.growth_formula.read(math, {"n": math.number(n)})

    @cached_property
    def _dips(self) -> bool:
        return not compare(lambda math: (1, self.typed_growth(math, 1))).holds

    def growth(self, math: Balls, n: int) -> Number:
        """The least known bound on the number of labellings of n points, or the user's as typed."""
        if self.growth_formula:
            # A bound such as (en/v)^v dips below 1 for small n, and holds only from three times as far as that.
            is_too_early = self._dips and not self.typed_growth(math, -(-n // 3)) >= 1
            value = self.typed_growth(math, n)
            return math.power(2, n) if is_too_early or value < 1 else value
        if self.finite and self.vc_upper >= self.log2_size and n > self.vc_upper:
            return self.size(math)  # Sauer's bound is larger
        least = phi(math, self.vc_upper, n) if self.has_vcdim else math.power(2, n)
        if self.family and self.family.growth:
            least = math.min(least, self.family.growth(math, self.shape, n))
        return math.min(least, self.size(math)) if self.finite else least

    def check_size(self) -> None:
        with ctx.workprec(128):
            size = arb(self.size(Balls(), textbook=True))
            if not size.is_finite() or size < 1 or not size > 0:
                raise PacboundError(f"--size counts rules, from 1 to exp(10^1200); got {self.size_text[:40]}")
            if not size.log() < 2**MOST_SIZE_BITS:
                raise PacboundError("the class is too large: ln of its size may have at most 1,200 digits")


class OfSize(Hypotheses):
    """At most so many rules, for a size that is computed and need not be whole."""

    def __init__(self, size: Callable[[Balls], Number]) -> None:
        super().__init__(formula("1"), size_is_exact=False)
        self._size = size

    def _count(self, math: Balls, textbook: bool) -> Number:
        return self._size(math)


class Named(Hypotheses):
    family: Family

    def __init__(self, family: Family, shape: Shape, missing: tuple[str, ...] = ()) -> None:
        super().__init__(formula(family.size) if family.size else None)
        self.family, self.missing, self.typed = family, missing, shape
        capped = family.k_capped_at_d and not missing
        self.shape = shape._replace(k=min(shape.k, shape.d)) if capped else shape

    @cached_property
    def _vc_range(self) -> tuple[int, int | None]:
        return self.family.vcdim(self.shape)

    @property
    def has_vcdim(self) -> bool:
        return self.finite or bool(self.missing) or self._vc_range[1] is not None

    @property
    def noun(self) -> str:
        d, k, layers = self.typed
        values = {"d": d, "k": k, "layers": ",".join(map(str, layers))} | {name: name for name in self.missing}
        return self.family.noun.format(**values).replace(" 1 features", " 1 feature")

    @property
    def size_text(self) -> str:
        text = super().size_text
        for name in {"d", "k"} - set(self.missing) if self.finite else ():
            text = text.replace(name, str(getattr(self.shape, name)))
        return text

    def _count(self, math: Balls, textbook: bool) -> Number:
        assert self.size_formula
        if not textbook and self.family.sharp_size:
            size = self.family.sharp_size(math, self.shape)
        else:
            values = {"d": math.number(self.shape.d), "k": math.number(self.shape.k)}
            if self.family.helper:
                values[self.family.helper[0]] = self.family.helper[2](math, self.shape)
            size = self.size_formula.read(math, values)
        if textbook or self.shape.d > MOST_SIZE_BITS or Balls().lg(size) < 2**self.shape.d:
            return size
        return math.min(size, math.power(2, 2**self.shape.d))  # there are no more Boolean functions

    @cached_property
    def fewest_rules(self) -> int:
        # Where a family's count is only an upper bound, it has at least 4 rules.
        return 3 if not self.finite or self._has_rules(3) else 2

    @cached_property
    def vc_lower(self) -> int:
        return self._vc_range[0]

    @cached_property
    def vc_upper(self) -> int:
        upper = self._vc_range[1]
        if not self.finite or upper == self.vc_lower:
            return upper or 0
        return self.log2_size if upper is None else min(upper, self.log2_size)
