"""The finite classes, over d Boolean features."""

from flint import ctx

from pacbound.classes.family import Compression, Family, Shape
from pacbound.errors import PacboundError
from pacbound.exact.balls import Balls, Number, Rationals, whole
from pacbound.exact.series import Series
from pacbound.exact.tails import phi

# Row k, entry j: the functions of depth at most k that depend on exactly j given variables.
TREES_BY_SUPPORT = ((2,), (2, 2), (2, 2, 10, 24), (2, 2, 10, 218, 7464, 58680, 126720, 80640))

ELIMINATION = Compression("elimination", lambda shape: shape.d + 1)
QUICK = "takes time polynomial in m and d, by elimination"
QUICK_FOR_FIXED_K = "takes time polynomial in m and, for a fixed k, in d"


def exactly(number: Number) -> int:
    """A count that `Rationals` has worked out."""
    value = whole(number)
    if value is None or value.bit_length() > 10_000:
        raise PacboundError("the VC dimension of this class is past the limit of 3,000 digits; lower -d or -k")
    return value


def _trees(math: Balls, shape: Shape) -> Number:
    base = min(shape.k, shape.d, 3)
    above = min(shape.k, shape.d) - base
    d = shape.d - above
    count = sum(ways * math.choose(d, j) for j, ways in enumerate(TREES_BY_SUPPORT[base]))
    # A root takes one of the variables, and neither subtree tests it again.
    with ctx.workprec(ctx.prec + above):
        for variables in range(d + 1, shape.d + 1):
            count = variables * math.power(count, 2)
    return count


def _tree_dimension(shape: Shape) -> tuple[int, int | None]:
    k = min(shape.k, shape.d)
    lower = (shape.d - k + 2).bit_length() << (k - 1) if k else 1
    return lower, lower if k <= 1 else None


def _few_true(shape: Shape) -> int:
    """The points of the cube with at most k features true."""
    return exactly(phi(Rationals(), shape.k, shape.d))


def term_blocks(shape: Shape) -> tuple[int, int]:
    """How many terms to use, and how many features address them, for the largest known shattered set."""
    most = min(shape.k, 1 << min(shape.d, shape.k.bit_length()))
    options = [(j, (j - 1).bit_length()) for j in (most, *(1 << i for i in range(most.bit_length())))]
    return max(options, key=lambda option: option[0] * (shape.d - option[1]))


def _term_dimension(shape: Shape) -> tuple[int, None]:
    terms, address = term_blocks(shape)
    return terms * (shape.d - address), None


def _terms(math: Balls, shape: Shape) -> Number:
    """The sum of 2^i C(d, i) for i from 1 to k."""
    d, k, half = shape.d, shape.k, Rationals().number(1) / 2
    if k == d:
        return math.power(3, d) - 1
    if 3 * k <= 2 * d:
        return math.power(2, k) * math.choose(d, k) * math.sum(Series(half, (k,), (d - k + 1,))) - 1
    longer = math.power(2, k + 1) * math.choose(d, k + 1) * math.sum(Series(1 / half, (d - k - 1,), (k + 2,)))
    return math.power(3, d) - longer - 1


def _dimension_d(name: str, noun: str, size: str, reason: str, time: str, compression: Compression) -> Family:
    return Family(
        name,
        noun + " over {d} features",
        ("d",),
        "d",
        lambda shape: (shape.d, shape.d),
        reason,
        time,
        size=size,
        vc_formula="d",
        compression=compression,
    )


def _normal_form(name: str, noun: str, piece: str) -> Family:
    return Family(
        name,
        noun + " of at most {k} literals over {d} features",
        ("d", "k"),
        "from C(d,k) to Phi_k(d)",
        lambda shape: (exactly(Rationals().choose(shape.d, shape.k)), _few_true(shape)),
        f"Each point with exactly k features true has a {piece} of its own, and every rule is the sign of a "
        "polynomial of degree k, which has Phi_k(d) coefficients.",
        QUICK_FOR_FIXED_K + ", by elimination",
        size="2^(2^k*binomial(d,k))",
        k_capped_at_d=True,
    )


BOOLEAN = (
    _dimension_d(
        "and-literals",
        "conjunction of literals",
        "3^d",
        "Literal i alone rejects the point whose only false feature is i, and no d + 1 points can each "
        "have such a literal.",
        QUICK,
        ELIMINATION,
    ),
    _dimension_d(
        "monotone-and",
        "conjunction without negations",
        "2^d",
        "Feature i alone rejects the point whose only false feature is i, and there are only 2^d rules.",
        QUICK,
        ELIMINATION,
    ),
    _dimension_d(
        "or-literals",
        "disjunction of literals",
        "3^d",
        "Literal i alone accepts the point whose only true feature is i, and no d + 1 points can each "
        "have such a literal.",
        QUICK,
        ELIMINATION,
    ),
    _normal_form("k-cnf", "conjunction of clauses", "clause"),
    _normal_form("k-dnf", "disjunction of terms", "term"),
    Family(
        "k-term-dnf",
        "disjunction of at most {k} terms over {d} features",
        ("d", "k"),
        "from the largest j (d - ceil(lg j)) with j <= k, to lg of the size",
        _term_dimension,
        "Each of j terms shatters d - ceil(lg j) points in a subcube of its own, and v points need 2^v rules.",
        "is NP-hard for k >= 2 (Pitt and Valiant 1988), but a k-CNF that fits is found in polynomial time",
        size="binomial(3^d+k,k)",
        efficient=False,
    ),
    Family(
        "decision-list",
        "decision list with terms of at most {k} literals over {d} features",
        ("d", "k"),
        "Phi_k(d)",
        lambda shape: (_few_true(shape),) * 2,
        "A list that tests the points with at most k features true, fullest first, labels them freely, and "
        "every list is the sign of a polynomial with Phi_k(d) coefficients.",
        QUICK_FOR_FIXED_K + " (Rivest 1987)",
        size="factorial(t)*2^(t+1)",
        helper=("t", "the sum of 2^i C(d,i) for i from 1 to k", _terms),
        k_capped_at_d=True,
    ),
    _dimension_d(
        "parity",
        "parity",
        "2^d",
        "A parity can take any values on the d unit vectors, and there are only 2^d parities.",
        "takes time polynomial in m and d, by Gaussian elimination",
        Compression("Gaussian elimination", lambda shape: shape.d, stable=False),
    ),
    Family(
        "lookup-table",
        "lookup table over {d} features",
        ("d",),
        "2^d",
        lambda shape: (1 << shape.d,) * 2,
        "A table labels all 2^d points freely.",
        "takes time polynomial in m, and so exponential in d",
        size="2^2^d",
        vc_formula="2^d",
        polynomial_in_d=False,
        efficient=False,
    ),
    Family(
        "tree",
        "decision tree of depth at most {k} over {d} features",
        ("d", "k"),
        "floor(lg(d+1)) + 1 for k = 1; else from 2^(k-1) (floor(lg(d-k+2)) + 1) to lg of the size",
        _tree_dimension,
        "Under each of 2^(k-1) paths, one test of the features left shatters floor(lg(d-k+2)) + 1 points, "
        "and v points need 2^v rules.",
        QUICK_FOR_FIXED_K + ", by exact search",
        size="2*(2*d)^(2^k-1)",
        sharp_size=_trees,
        least_k=0,
    ),
)
