"""What is known of each hypothesis class, and how a user names or describes one."""

from collections.abc import Sequence
from functools import lru_cache

from flint import fmpq

from pacbound.classes.boolean import BOOLEAN
from pacbound.classes.family import Family, Shape
from pacbound.classes.hypotheses import Hypotheses, Named
from pacbound.classes.real import REAL
from pacbound.errors import PacboundError, unknown
from pacbound.exact.balls import Rationals
from pacbound.exact.expression import Expression
from pacbound.exact.numbers import Given, read_number, read_whole, spell
from pacbound.exact.search import LARGEST, compare

FAMILIES = {family.name: family for family in (*BOOLEAN, *REAL)}
MOST_LAYERS = 200
_FLAGS = {"d": "-d", "k": "-k", "layers": "--layers"}

Layers = str | Sequence[int]


def family_named(name: str) -> Family:
    family = FAMILIES.get(name.strip().lower())
    if family is None:
        raise unknown("class", name, FAMILIES, "`pacbound list classes` names them all")
    return family


def _read_layers(layers: Layers) -> tuple[int, ...]:
    parts: Sequence[Given] = layers.split(",") if isinstance(layers, str) else layers
    widths = tuple(read_whole(part, "each of --layers", 1, 10**12) for part in parts)
    if not 2 <= len(widths) <= MOST_LAYERS or widths[-1] != 1:
        raise PacboundError(
            f"--layers lists 2 to {MOST_LAYERS} widths, from the input to one output unit, as in 784,100,1"
        )
    return widths


def named(
    name: str, d: Given | None = None, k: Given | None = None, layers: Layers | None = None, complete: bool = True
) -> Named:
    """The class of that name. Unless it must be `complete`, parameters may be left open."""
    return _named(name, d, k, layers if isinstance(layers, str | None) else tuple(layers), complete)


@lru_cache(maxsize=4096, typed=True)
def _named(name: str, d: Given | None, k: Given | None, layers: Layers | None, complete: bool) -> Named:
    family = family_named(name)
    shape = Shape(
        1 if d is None else read_whole(d, "-d", 1),
        max(family.least_k, 1) if k is None else read_whole(k, f"-k of {family.name}", family.least_k),
        () if layers is None else _read_layers(layers),
    )
    given = {"d": d, "k": k, "layers": layers}
    fixed_d = shape.layers[0] if shape.layers else 2 if family.name == "polygon" else 1
    for parameter, value in given.items():
        if value is not None and parameter not in family.parameters and (parameter != "d" or shape.d != fixed_d):
            takes = " and ".join(_FLAGS[each] for each in family.parameters) or "no parameter"
            raise PacboundError(f"{family.name} takes {takes}; leave out {_FLAGS[parameter]}")
    missing = tuple(parameter for parameter in family.parameters if given[parameter] is None)
    if missing and (complete or "layers" in missing):
        raise PacboundError(f"{family.name} needs {' and '.join(_FLAGS[each] for each in missing)}")
    hypotheses = Named(family, shape if "d" in family.parameters else shape._replace(d=fixed_d), missing)
    if hypotheses.finite and not missing:
        hypotheses.check_size()
    return hypotheses


@lru_cache(maxsize=4096)
def described(size: Given | None, bits: Given | None, vc: Given | None, growth: str | None) -> Hypotheses:
    if size is not None and bits is not None:
        raise PacboundError("--size and --bits both count the rules; give one of them")
    if str(vc).strip().lower() in ("inf", "infinite", "infinity") and size is bits is growth is None:
        vc, growth = None, "2^n"
    count = None
    if bits is not None:
        length = read_number(bits, "--bits")
        if length < 0:
            raise PacboundError("--bits is the length of a rule's description and cannot be negative")
        count = Expression(f"2^{spell(length)}" if length.denominator == 1 else f"2^({length})", "--bits")
    elif size is not None:
        count = Expression(str(size) if isinstance(size, str) else str(read_number(size, "--size")), "--size")
    hypotheses = Hypotheses(
        count,
        bits is None,
        None if vc is None else read_whole(vc, "--vc"),
        None if growth is None else Expression(growth, "--growth", ("n",)),
    )
    if count:
        hypotheses.check_size()
        exact = hypotheses.size(Rationals())
        if bits is None and isinstance(exact, fmpq) and exact.denominator != 1:
            raise PacboundError(f"--size counts rules and must be a whole number; got {count.text[:40]}")
        if hypotheses.vc_lower > hypotheses.log2_size:
            raise PacboundError(f"--vc {vc} needs at least 2^{vc} rules; lower it, or raise the size")
        if hypotheses.vc_upper == 0 and hypotheses.fewest_rules > 1:
            raise PacboundError("--vc 0 means a single rule; raise it, or give --size 1")
    if growth is not None:
        v = hypotheses.vc_lower
        if not compare(lambda math: (1, hypotheses.typed_growth(math, LARGEST)), LARGEST.bit_length()).holds:
            raise PacboundError("--growth counts labellings and must be at least 1 for every large n; try n^10+1")
        if v and compare(lambda math: (hypotheses.growth(math, v), math.power(2, v)), strict=True).holds:
            raise PacboundError(f"the class shatters {v} point(s), so --growth must reach 2^{v} there; fix one of them")
    return hypotheses
