"""The infinite classes, over real features."""

from itertools import count, pairwise
from math import comb, prod

from pacbound.classes.boolean import exactly
from pacbound.classes.family import Compression, Family, Shape
from pacbound.exact.balls import Balls, Number, Rationals
from pacbound.exact.search import extreme_whole
from pacbound.exact.tails import phi

ONE_SORT = "takes one sort"
LINEAR_PROGRAM = "takes time polynomial in m and d, by linear programming"


def _cover(math: Balls, weights: int, n: int) -> Number:
    """Cover's count of the ways that a hyperplane with this many weights, its bias included, splits n points."""
    return 2 * phi(math, weights - 1, n - 1)


def _monomials(shape: Shape) -> int:
    return exactly(Rationals().choose(shape.d + shape.k, shape.k))


def _stump_dimension(shape: Shape) -> tuple[int, int]:
    v = next(v for v in count(max(shape.d.bit_length(), 1)) if comb(v + 1, (v + 1) // 2) > 2 * shape.d)
    return v, v


def _stump_growth(math: Balls, shape: Shape, n: int) -> Number:
    total, j, subsets = 2 + 2 * shape.d * (n - 1), 1, n
    while 2 * j <= n and subsets < 2 * shape.d:
        total -= (2 * shape.d - subsets) * (1 if 2 * j == n else 2)
        j, subsets = j + 1, subsets * (n - j) // (j + 1)
    return math.number(total)


def _network_growth(math: Balls, shape: Shape, n: int) -> Number:
    return prod(math.power(_cover(math, inputs + 1, n), units) for inputs, units in pairwise(shape.layers))


def _network_dimension(shape: Shape) -> tuple[int, int | None]:
    inputs, width = shape.layers[:2]
    if width == 1:
        return inputs + 1, inputs + 1  # the later units can only keep, flip or ignore that one answer
    start = sum((inputs + 1) * units for inputs, units in pairwise(shape.layers))
    first_unshattered = extreme_whole(
        lambda math, n: (_network_growth(math, shape, n), math.power(2, n)), start=start, strict=True
    )
    return inputs + 1, first_unshattered and first_unshattered - 1


REAL = (
    Family(
        "threshold",
        "threshold on a line",
        (),
        "1",
        lambda shape: (1, 1),
        "A threshold can fall on either side of one point, but cannot accept a point and reject a larger one.",
        ONE_SORT,
        growth_text="n + 1",
        compression=Compression("the tightest threshold", lambda shape: 1, tightest_fit=True),
    ),
    Family(
        "interval",
        "interval on a line",
        (),
        "2",
        lambda shape: (2, 2),
        "An interval can hold any subset of two points, but not the outer two of three without the middle one.",
        ONE_SORT,
        growth_text="Phi_2(n)",
        compression=Compression("the tightest interval", lambda shape: 2, tightest_fit=True),
    ),
    Family(
        "intervals",
        "union of {k} intervals on a line",
        ("k",),
        "2k",
        lambda shape: (2 * shape.k,) * 2,
        "The positives among 2k points form at most k runs, while 2k + 1 alternating labels form k + 1.",
        ONE_SORT,
        growth_text="Phi_2k(n)",
        vc_formula="2*k",
    ),
    Family(
        "box",
        "axis-parallel box in {d} dimensions",
        ("d",),
        "2d",
        lambda shape: (2 * shape.d,) * 2,
        "Each of the 2d faces can drop one point by itself; of 2d + 1 points, one lies in the box of the others.",
        "takes time linear in m and d: it is the tightest box",
        growth=lambda math, shape, n: 1 + math.power(n * (n + 1) // 2, shape.d),
        growth_text="at most Phi_2d(n) and 1 + C(n+1,2)^d",
        vc_formula="2*d",
        compression=Compression("the tightest box", lambda shape: 2 * shape.d, tightest_fit=True),
    ),
    Family(
        "halfspace",
        "halfspace in {d} dimensions",
        ("d",),
        "d + 1",
        lambda shape: (shape.d + 1,) * 2,
        "The corners of a simplex are shattered; by Radon's theorem any d + 2 points split into two sets "
        "whose hulls meet.",
        LINEAR_PROGRAM,
        growth=lambda math, shape, n: _cover(math, shape.d + 1, n),
        growth_text="2 Phi_d(n-1) (Cover 1965)",
        vc_formula="d+1",
        compression=Compression("the hard-margin SVM", lambda shape: shape.d + 1),
    ),
    Family(
        "ball",
        "ball in {d} dimensions",
        ("d",),
        "d + 1",
        lambda shape: (shape.d + 1,) * 2,
        "The corners of a simplex are shattered; balls that pick out both halves of a Radon partition would "
        "give a hyperplane between them.",
        LINEAR_PROGRAM,
        vc_formula="d+1",
    ),
    Family(
        "polygon",
        "convex polygon with {k} sides in the plane",
        ("k",),
        "2k + 1",
        lambda shape: (2 * shape.k + 1,) * 2,
        "On a circle, k sides cut off the at most k runs of negatives among 2k + 1 points, while 2k + 2 "
        "alternating labels need k + 1 sides.",
        "takes time polynomial in m",
        vc_formula="2*k+1",
        least_k=3,
    ),
    Family(
        "polynomial",
        "sign of a polynomial of degree at most {k} in {d} variables",
        ("d", "k"),
        "C(d+k,k)",
        lambda shape: (_monomials(shape),) * 2,
        "The polynomials form a vector space with C(d+k,k) dimensions, so they fit any values on that many "
        "well-placed points and on no more.",
        "takes time polynomial in m and, for a fixed k, in d, by linear programming",
        growth=lambda math, shape, n: _cover(math, _monomials(shape), n),
        growth_text="2 Phi_(D-1)(n-1), with D = C(d+k,k)",
        vc_formula="binomial(d+k,k)",
    ),
    Family(
        "stump",
        "decision stump on {d} real features",
        ("d",),
        "the largest v with C(v, floor(v/2)) <= 2d",
        _stump_dimension,
        "A feature cuts off only two subsets of each size, and chains of subsets show that enough features "
        "reach them all (Leboeuf, LeBlanc and Marchand 2020).",
        "takes one sort for each feature",
        growth=_stump_growth,
        growth_text="at most 2 + the sum of min(2d, C(n,j)) for j from 1 to n-1",
    ),
    Family(
        "sine",
        "sign of sin(wx) on a line",
        (),
        "infinite",
        lambda shape: (2, None),
        "At the points 1, 2, 4, 8 and so on, the sign of sin(wx) reads off the binary digits of w/pi, which "
        "can be anything.",
        "proves nothing, since no number of examples is enough",
        growth_text="2^n",
        efficient=False,
    ),
    Family(
        "network",
        "network of sign units with layers {layers}",
        ("layers",),
        "from d + 1, to n - 1 for the least n with G(n) < 2^n",
        _network_dimension,
        "One unit is a halfspace, and n points cannot be shattered once the product of the units' "
        "labellings is below 2^n.",
        "is NP-hard with a hidden layer (Blum and Rivest 1992)",
        growth=_network_growth,
        efficient=False,
        growth_text="at most the product over units of 2 Phi_(fan-in)(n-1)",
    ),
)
