"""Random graphs of the float operators, on odd shapes. Quantizing them makes the integer ones."""

import math

from graphs import replaced, spell
from random_layers import attention, conv, dense, masked_softmax, matmul, normalise, pool, recurrent
from random_values import MOST_ELEMENTS, Builder

SMOOTH = ["sin", "cos", "tanh", "sigmoid", "erf", "erfc", "silu", "gelu", "gelu_tanh", "neg", "abs"]
# Steps in these make a quantized result differ from float by any amount.
ABRUPT = [
    "floor",
    "ceil",
    "round",
    "trunc",
    "sign",
    "cast",
    "top_k",
    "where",
    "fmod",
    "remainder",
    "floor_div",
    "copysign",
]


def positive(g, x):
    return g.apply("add", g.apply("sigmoid", x, bound=1), 0.5, bound=1.5)


def unary(g, x):
    name = g.choice(
        [*SMOOTH, "clamp", "clamp", "exp", "expm1", "sinh", "cosh", "sqrt", "rsqrt", "log", "log1p"]
    )
    if name == "clamp":
        return g.move("clamp", x, g.choice([0, 0, -0.5, -3.4e38]), g.choice([0.5, 6, 1e9, "inf"]))
    if name in SMOOTH:
        return g.apply(name, x, keeps_bits=name in ("neg", "abs"), bound=max(x.bound, 1))
    return g.apply(name, positive(g, x), bound=4)


def binary(g, x):
    name = g.choice(
        ["add", "add", "add", "sub", "mul", "mul", "minimum", "maximum", "div", "pow", "atan2", "hypot"]
    )
    if name in ("minimum", "maximum") and g.random() < 0.3:  # bounds, some of which stand for none
        none = 1e30 if name == "minimum" else -1e30
        limits = spell([g.choice([none, 0.25]) for _ in range(x.shape[-1])])
        return g.apply(name, x, g.stored("f32", (*[1] * (len(x.shape) - 1), x.shape[-1]), limits))
    y = g.like(x, may_broadcast=True)
    if name in ("div", "atan2"):
        return g.apply(name, x, positive(g, y), bound=2 * x.bound)
    if name == "pow":
        return g.apply(name, positive(g, x), g.apply("tanh", y), bound=2)
    bound = x.bound * y.bound if name == "mul" else x.bound + y.bound
    return g.apply(name, *g.sample([x, y], 2), shape=x.shape, bound=bound)


def abrupt(g, x):
    if not x.is_exact:
        return None
    kind, wide = g.randrange(5), g.move("mul", x, 4, bound=4 * x.bound)
    if kind == 0:
        return g.move(g.choice(ABRUPT[:5]), wide)
    if kind == 1:
        return g.apply(g.choice(["fmod", "remainder", "floor_div", "copysign"]), wide, g.choice([0.5, -2]))
    if kind == 2:
        tests = [
            g.move(g.choice(["less", "less_equal", "equal", "not_equal"]), x, g.choice([0, 0.25]), bound=0)
            for _ in "ab"
        ]
        return g.apply(
            "where", g.move(g.choice(["and", "or", "xor"]), *tests), g.like(x), x, bound=max(x.bound, 2)
        )
    if kind == 3 and not g.length:
        count = g.randint(1, x.shape[-1])
        places = g.apply(
            "top_k", x, shape=(*x.shape[:-1], count), bound=0, count=count, smallest=g.random() < 0.5
        )
        return g.move("gather", x, places, shape=places.shape, axis=len(x.shape) - 1)
    whole = g.move("cast", wide, bound=0, to=g.choice(["i8", "i16", "i32", "i64"]))
    name = g.choice(["add", "mul", "div", "remainder", "maximum", "and", "xor", "shift_left", "shift_right"])
    return g.move("cast", g.move(name, whole, g.randint(1, 2)), bound=16, to="f32")


def reduce(g, x):
    name = g.choice(["sum", "mean", "mean", "reduce_max", "reduce_min", "product"])
    free = range(g.first_free_axis, len(x.shape))
    axes = g.sample(free, g.randint(1, len(free)))
    count = math.prod(x.shape[axis] for axis in axes)
    if name == "product" and count > 4:
        return None
    bound = {"sum": x.bound * count**0.8, "product": x.bound ** min(count, 4)}.get(name)
    shape = [1 if axis in axes else size for axis, size in enumerate(x.shape)]
    return g.apply(name, x, shape=shape, bound=bound, axes=sum(1 << axis for axis in axes))


def running(g, x):
    name = g.choice(["running_sum", "running_max", "running_min", "running_product"])
    if name == "running_product":
        return g.apply(name, g.apply("tanh", x), bound=1)
    return g.apply(name, x, bound=x.bound * (x.shape[-1] ** 0.8 if name == "running_sum" else 1))


def spectrum(g, x):
    length = x.shape[-1]
    if len(x.shape) > 4 or length > 512:
        return None
    bins = g.apply(
        "rfft",
        x,
        g.maybe(lambda: g.constant(length, low=0)),
        shape=(*x.shape[:-1], length // 2 + 1, 2),
        bound=x.bound * length**0.7,
    )
    kind = g.randrange(4)
    if kind == 0:
        return g.apply("irfft", bins, shape=x.shape, bound=x.bound, length=length)
    if kind == 1:
        return g.apply("fft", bins, bound=bins.bound * length**0.5, inverse=g.random() < 0.5)
    if kind == 2:
        bank = g.constant(g.size(9), length // 2 + 1, low=0)
        return g.apply(
            "log_spectrum",
            bins,
            bank,
            shape=(*x.shape[:-1], bank.shape[0]),
            bound=6,
            factor=1,
            gain=1,
            epsilon=0.5,
            magnitude=g.random() < 0.5,
        )
    return bins


def rearrange(g, x):
    first, rank = g.first_free_axis, len(x.shape)
    kind = g.randrange(3)
    if kind == 0:
        order = [*range(first), *g.sample(range(first, rank), rank - first)]
        return g.move("transpose", x, shape=[x.shape[axis] for axis in order], order=order)
    if kind == 1:
        rest = math.prod(x.shape[first:])
        part = g.choice([d for d in range(1, rest + 1) if rest % d == 0])
        return g.move("reshape", x, shape=(*x.shape[:first], part, rest // part))
    wider = [g.size(5) if size == 1 and axis >= first else size for axis, size in enumerate(x.shape)]
    return g.move("broadcast", x, shape=wider)


def any_axis(g, x):
    return g.randrange(1 if g.length else 0, len(x.shape))


def cut(g, x):
    axis = any_axis(g, x)
    size = x.shape[axis]
    if g.length and axis == 1:
        start = g.randint(0, 2)
        count = size - start - g.randint(0, 2)
        return (
            g.move("slice", x, shape=replaced(x.shape, 1, count), axis=1, start=start, count=count)
            if count > 0
            else None
        )
    start, step = g.randrange(size), g.choice([1, 1, 1, 2, 3, -1, -2])
    count = g.randint(1, len(range(start, size if step > 0 else -1, step)))
    return g.move(
        "slice", x, shape=replaced(x.shape, axis, count), axis=axis, start=start, count=count, step=step
    )


def frames(g, x):
    axis = any_axis(g, x)
    size, step = g.randint(1, min(x.shape[axis], 8)), g.randint(1, 3)
    shape = (*replaced(x.shape, axis, (x.shape[axis] - size) // step + 1), size)
    return g.move("frames", x, shape=shape, axis=axis, size=size, step=step) if len(shape) < 6 else None


def pad(g, x):
    before, after = (
        [0 if g.length and axis == 0 else g.choice([0, 0, 1, 2]) for axis in range(len(x.shape))]
        for _ in "ab"
    )
    shape = list(map(sum, zip(x.shape, before, after, strict=True)))
    return g.move("pad", x, shape=shape, before=before, after=after, value=g.choice([0, 0, 0.5]))


def concat(g, x):
    axis = g.randrange(g.first_free_axis, len(x.shape))
    parts = [x] + [g.choice([x, g.like(x), g.like(x)]) for _ in range(g.randint(1, 2))]
    g.shuffle(parts)
    return g.move("concat", *parts, shape=replaced(x.shape, axis, len(parts) * x.shape[axis]), axis=axis)


def index(g, x):
    name, axis = g.choice(["take", "gather", "put", "scatter", "resample"]), g.randrange(len(x.shape))
    size, count = x.shape[axis], g.size(9)
    shape = replaced(x.shape, axis, count)
    if name == "resample":
        sources = g.stored("i32", (count, 2), f"random({g.randrange(999)}, 0, {size - 1})")
        return g.apply(name, x, sources, g.constant(count, 2, bound=0.5, low=0), shape=shape, axis=axis)
    places = g.indices(*((count,) if name in ("take", "put") else shape), size=size)
    if name in ("take", "gather"):
        return g.move(name, x, places, shape=shape, axis=axis)
    return g.apply(name, x, places, g.input(shape), bound=x.bound + 2, axis=axis, accumulate=g.random() < 0.4)


def remember(g, x):
    """A state that decays, a line of delays, or two states that change places."""
    kind, axis = g.randrange(3), g.randrange(len(x.shape))
    shape = replaced(x.shape, axis, 2 * x.shape[axis]) if kind == 1 else x.shape
    state = g.stored("f32", shape, g.choice(["zeros", "random(1)"]), max(x.bound, 1), "state")
    if kind == 0:
        result = new = g.apply("add", g.apply("mul", state, 0.5), x, bound=2 * x.bound)
    elif kind == 1:
        size = x.shape[axis]
        result = g.apply("concat", state, x, shape=replaced(x.shape, axis, 3 * size), axis=axis)
        new = g.apply("slice", result, shape=shape, axis=axis, start=size, count=2 * size)
    else:
        new = g.stored("f32", shape, "random(2)", state.bound, "state")
        g.case.updates[new.name] = g.choice([state, x]).name
        result = g.apply("sub", state, x, bound=2 * state.bound)
    g.case.updates[state.name] = new.name
    return result


IN_STREAMS = [unary, unary, binary, binary, binary, abrupt, dense, dense, conv, conv, conv, pool, normalise]
IN_STREAMS += [recurrent, reduce, running, spectrum, rearrange, cut, frames, pad, concat, masked_softmax]
EVERYWHERE = [*IN_STREAMS, rearrange, cut, matmul, attention, index, remember, remember]


def random_case(seed, length=0):
    g = Builder(seed, length)
    g.pool.append(g.input())
    for _ in range(g.randint(2, 10)):
        x = g.pool[-1] if g.random() < 0.7 else g.choice(g.pool)
        y = g.choice(IN_STREAMS if length else EVERYWHERE)(g, x)
        if y is None or y.count > MOST_ELEMENTS * (3 if length else 1) or (length and y.shape[1] < 8):
            continue
        g.pool.append(g.apply("mul", y, round(2 / y.bound, 5), bound=2) if y.bound > 6 else y)
    g.case.outputs = [value.name for value in [g.pool[-1], *g.choices(g.pool, k=g.choice([0, 0, 1, 2]))]]
    return g.case
