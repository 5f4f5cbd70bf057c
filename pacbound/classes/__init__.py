"""What is known of each hypothesis class, and how a user names or describes one."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from flint import fmpq

from pacbound.classes.boolean import BOOLEAN
from pacbound.classes.family import Family, Shape
from pacbound.classes.hypotheses import Hypotheses, Named
from pacbound.classes.multiclass import MULTICLASS
from pacbound.classes.names import ASK_FORECAST, EVERYDAY_NAMES, ClassName, refuse_with_advice, resolve
from pacbound.classes.real import REAL
from pacbound.classes.regression import LINEAR_REGRESSION, RegressionClass
from pacbound.errors import PacboundError, unknown
from pacbound.exact.balls import Rationals
from pacbound.exact.expression import Expression
from pacbound.exact.numbers import Given, read_number, read_whole, spell
from pacbound.exact.search import LARGEST, compare
from pacbound.spelling import option

FAMILIES = {family.name: family for family in (*BOOLEAN, *REAL)}
LEARN_ONLY = {"scorecard": "its thresholds are taken from the training rows, so it is no class fixed beforehand"}
_NAMES = frozenset({*FAMILIES, *LEARN_ONLY, LINEAR_REGRESSION.name})
MAX_LAYERS = 200
MAX_UNITS = 10**12
MAX_LABELS = 10**12

Layers = str | Sequence[int]


def standard_name(name: str, d: Given | None = None, k: Given | None = None) -> ClassName:
    """An everyday name, such as triangle, as its family's name and parameters."""
    if not isinstance(name, str):
        raise PacboundError(f"{option('class_name')} takes a name, such as 'box'; got a {type(name).__name__}")
    return resolve(ClassName(name, d, k), _NAMES)


def family_named(name: str) -> Family:
    key = standard_name(name).name
    if key in LEARN_ONLY:
        raise PacboundError(
            f"{key} is a class for `learn` only: {LEARN_ONLY[key]}; for a bound on weighted conditions use "
            f"{option('class_name', 'halfspace')}"
        )
    if key == LINEAR_REGRESSION.name:
        raise PacboundError(
            f"{key} is a class for `bound` only; for linear rules with labels, use {option('class_name', 'halfspace')}"
        )
    if key not in FAMILIES:
        refuse_with_advice(name)
        raise unknown(
            "class",
            name,
            [*FAMILIES, LINEAR_REGRESSION.name, *EVERYDAY_NAMES],
            "`pacbound list classes` names them all",
        )
    return FAMILIES[key]


def named(
    name: str,
    d: Given | None = None,
    k: Given | None = None,
    layers: Layers | None = None,
    complete: bool = True,
    labels: Given | None = None,
    regression: bool = False,
) -> Named:
    """The class of that name. Unless it must be `complete`, parameters may be left open.

    Linear regression is refused unless `regression` says that the caller can handle it.
    """
    key, d, k = standard_name(name, d, k)
    is_regression = regression and key == LINEAR_REGRESSION.name
    family = LINEAR_REGRESSION if is_regression else FAMILIES.get(key) or family_named(name)
    if labels is not None and family is LINEAR_REGRESSION:
        raise PacboundError(f"{family.name} predicts a number; leave out {option('labels')}")
    label_count = read_labels(labels)
    if label_count > 2 and family.name not in MULTICLASS:
        raise _two_labels_only(family.name)
    return _member(
        family.name,
        None if d is None else read_whole(d, option("d"), 1),
        None if k is None else read_whole(k, f"{option('k')} of {family.name}", family.least_k),
        None if layers is None else _read_layers(layers),
        complete,
        label_count,
    )


def read_labels(labels: Given | None) -> int:
    return 2 if labels is None else read_whole(labels, option("labels"), 2, MAX_LABELS)


def _two_labels_only(subject: str) -> PacboundError:
    return PacboundError(
        f"{subject} is for two labels; with {option('labels')}, use {option('class_name', 'lookup-table')}, "
        f"{option('class_name', 'halfspace')}, {option('size')} or {option('bits')}"
    )


def _read_layers(layers: Layers) -> tuple[int, ...]:
    parts = layers.split(",") if isinstance(layers, str) else layers
    if isinstance(parts, Iterable) and getattr(parts, "ndim", 1) == 1:
        widths = tuple(read_whole(part, f"each of {option('layers')}", 1, MAX_UNITS) for part in parts)
        if 2 <= len(widths) <= MAX_LAYERS and widths[-1] == 1:
            return widths
    raise PacboundError(
        f"{option('layers')} lists 2 to {MAX_LAYERS} widths, from the input to one output unit, as in 784,100,1. "
        f"For any other network, {ASK_FORECAST}"
    )


def _options(parameters: Iterable[str]) -> str:
    return " and ".join(option(each) for each in parameters)


@lru_cache(maxsize=4096)
def _member(
    name: str, d: int | None, k: int | None, layers: tuple[int, ...] | None, complete: bool, labels: int
) -> Named:
    if name == LINEAR_REGRESSION.name:
        family = LINEAR_REGRESSION
    else:
        family = FAMILIES[name] if labels == 2 else MULTICLASS[name](labels)
    implied_d = family.takes.fixed_d
    if layers and "layers" in family.parameters:
        implied_d = layers[0]
    given = [each for each, value in (("d", d), ("k", k), ("layers", layers)) if value is not None]
    if d is not None and d == implied_d:
        given.remove("d")
    for parameter in given:
        if parameter not in family.parameters:
            takes = _options(family.parameters) or "no parameter"
            raise PacboundError(f"{family.name} takes {takes}; leave out {option(parameter)}")
    missing = tuple(parameter for parameter in family.parameters if parameter not in given)
    if missing and (complete or "layers" in missing):
        raise PacboundError(f"{family.name} needs {_options(missing)}")
    shape = Shape(d or implied_d or 1, max(family.least_k, 1) if k is None else k, layers or ())
    kind = RegressionClass if family is LINEAR_REGRESSION else Named
    hypotheses = kind(family, shape, missing, labels)
    if hypotheses.finite and not missing:
        hypotheses.check_size()
    return hypotheses


def described(
    size: Given | None, bits: Given | None, vc: Given | None, growth: str | None, labels: Given | None = None
) -> Hypotheses:
    """The class with these properties, if they agree with each other."""
    label_count = read_labels(labels)
    if label_count > 2 and (vc is not None or growth is not None):
        raise _two_labels_only(option("growth" if vc is None else "vc"))
    if size is not None and bits is not None:
        raise PacboundError(f"{option('size')} and {option('bits')} both count the rules; give one of them")
    if growth is not None and not isinstance(growth, str):
        raise PacboundError(f"{option('growth')} takes a formula in n as text, such as 'n^10+1'")
    if _means_infinity(vc) and size is None and bits is None and growth is None:
        vc, growth = None, "2^n"
    dimension = None if vc is None else read_whole(vc, option("vc"))
    # An expression keeps its parameter's name for later errors, so the spelling is part of the cache's key.
    if bits is not None:
        return _described(_power_of_two(bits), option("bits"), False, dimension, growth, label_count)
    if size is not None and not isinstance(size, str):
        size = str(read_number(size, option("size")))
    return _described(size, option("size"), True, dimension, growth, label_count)


def _means_infinity(vc: Given | None) -> bool:
    return isinstance(vc, str | float) and str(vc).strip().lower() in ("inf", "infinite", "infinity")


def _power_of_two(bits: Given) -> str:
    length = read_number(bits, option("bits"))
    if length < 0:
        raise PacboundError(f"{option('bits')} is the length of a rule's description and cannot be negative")
    return f"2^{spell(length)}" if length.denominator == 1 else f"2^({length})"


@lru_cache(maxsize=4096)
def _described(
    size: str | None, size_name: str, size_is_exact: bool, vc: int | None, growth: str | None, labels: int
) -> Hypotheses:
    hypotheses = Hypotheses(
        None if size is None else Expression(size, size_name),
        size_is_exact,
        vc,
        None if growth is None else Expression(growth, option("growth"), ("n",)),
        labels,
    )
    if size is not None:
        hypotheses.check_size()
        if size_is_exact:
            _check_size_is_whole(hypotheses)
        _check_dimension_fits_size(hypotheses)
    if growth is not None:
        _check_growth(hypotheses)
    return hypotheses


def _check_size_is_whole(hypotheses: Hypotheses) -> None:
    size = hypotheses.size(Rationals())
    if isinstance(size, fmpq) and size.denominator != 1:
        raise PacboundError(
            f"{option('size')} counts rules and must be a whole number; got {hypotheses.size_text[:40]}"
        )


def _check_dimension_fits_size(hypotheses: Hypotheses) -> None:
    v = hypotheses.vc_lower
    if v > hypotheses.log2_size:
        raise PacboundError(f"{option('vc', v)} needs at least 2^{v} rules; lower it, or raise the size")
    if hypotheses.vc_upper == 0 and hypotheses.has_two_rules:
        raise PacboundError(f"{option('vc', 0)} means a single rule; raise it, or give {option('size', 1)}")


def _check_growth(hypotheses: Hypotheses) -> None:
    name, v = option("growth"), hypotheses.vc_lower
    if not compare(lambda math: (1, hypotheses.typed_growth(math, LARGEST)), LARGEST.bit_length()).holds:
        raise PacboundError(f"{name} counts labellings and must be at least 1 for every large n; try n^10+1")
    if v and compare(lambda math: (hypotheses.growth(math, v), math.power(2, v)), strict=True).holds:
        raise PacboundError(f"the class shatters {v} point(s), so {name} must reach 2^{v} there; fix one of them")
