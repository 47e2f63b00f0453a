"""The layers of random graphs. Each takes a builder and a value, and returns the result."""

import math

from graphs import spell


def bounds(g):
    return g.choice([{}, {}, {"low": 0}, {"low": -0.25, "high": 0.5}, {"low": -1e30, "high": 1e9}])


def weights(g, *shape):
    if not g.length and g.random() < 0.08:
        return g.apply("mul", g.input(shape), 1 / math.sqrt(math.prod(shape[1:])))
    return g.constant(*shape, bound=round(1.5 / math.sqrt(math.prod(shape[1:])), 3))


def dense(g, x):
    width = g.size()
    bias = g.maybe(lambda: g.constant(width))
    return g.apply(
        "dense",
        x,
        weights(g, width, x.shape[-1]),
        bias,
        shape=(*x.shape[:-1], width),
        bound=x.bound + 1,
        **bounds(g),
    )


def window(g, x, is_pool):
    """The input at a rank that suits, the window's size, its attributes, and the result's spatial sizes."""
    x = g.with_rank(
        x, 3 if g.length and len(x.shape) < 4 else 4 if g.length or len(x.shape) > 3 else g.randint(3, 4)
    )
    axes = []
    for length in x.shape[1:-1]:
        size, dilation = g.choice([1, 2, 3, 3, 3, 5]), 1 if is_pool else g.choice([1, 1, 1, 2])
        reach, stride = (size - 1) * dilation + 1, g.choice([1, 1, 1, 2, 3])
        before, after = (
            (reach // 2, (reach - 1) // 2)
            if g.random() < 0.5 or length < reach
            else (g.randrange(reach), g.randrange(reach))
        )
        axes.append((size, stride, dilation, before, after, (length + before + after - reach) // stride + 1))
    size, stride, dilation, before, after, result = zip(*axes, strict=True)
    return x, size, {"stride": stride, "dilation": dilation, "before": before, "after": after}, result


def conv(g, x):
    x, size, settings, result = window(g, x, False)
    channels = x.shape[-1]
    groups = g.choice([1, 1, channels, g.choice([d for d in range(1, channels + 1) if channels % d == 0])])
    filters = g.size() if groups == 1 else groups * g.choice([1, 1, 1, 2, 3])
    operands = x, weights(g, filters, *size, channels // groups), g.maybe(lambda: g.constant(filters))
    return g.apply(
        "conv",
        *operands,
        shape=(x.shape[0], *result, filters),
        bound=x.bound + 1,
        groups=groups,
        **settings,
        **bounds(g),
    )


def pool(g, x):
    x, size, settings, result = window(g, x, True)
    name = g.choice(["max_pool", "average_pool"])
    return g.apply(
        name,
        x,
        shape=(x.shape[0], *result, x.shape[-1]),
        keeps_bits=name == "max_pool",
        size=size,
        **settings,
    )


def normalise(g, x):
    name, width = g.choice(["softmax", "log_softmax", "layer_norm", "rms_norm"]), x.shape[-1]
    if "softmax" in name:
        return g.apply(name, x, bound=1 if name == "softmax" else x.bound + 4)
    gain = g.maybe(lambda: g.constant(width))
    bias = g.maybe(lambda: g.constant(width)) if name == "layer_norm" else None
    return g.apply(name, x, *([gain, bias] if bias else [gain]), bound=3, epsilon=0.1)


def mask_for(g, rows, keys):
    """As models hide keys. Each row keeps one, without which its softmax would have no value."""
    hidden = g.choice(["-inf", -1e4, -1e9, -3.4e38])
    numbers = []
    for _ in range(rows):
        kept = g.randrange(keys)
        numbers += [0 if key == kept or g.random() < 0.6 else hidden for key in range(keys)]
    return spell(numbers)


def masked_softmax(g, x):
    shape = (*[1] * (len(x.shape) - 1), x.shape[-1])
    mask = g.stored("f32", shape, mask_for(g, 1, x.shape[-1]))
    if g.random() < 0.3:
        masked = g.apply("where", g.apply("less", mask, -1, bound=0), mask, x, shape=x.shape, bound=0)
    else:
        masked = g.apply(g.choice(["add", "sub"]), mask, x, shape=x.shape, bound=0)
    return g.apply("softmax", masked, bound=1)


def matmul(g, x):
    x = g.with_rank(x, 3)
    batch, rows, depth = x.shape
    if g.random() < 0.3:
        other = g.move("transpose", g.like(x), shape=(batch, depth, rows), order=[0, 2, 1])
    else:
        other = g.choice([g.input, lambda shape: g.constant(*shape)])((batch, depth, g.size()))
    return g.apply(
        "matmul",
        x,
        other,
        shape=(batch, rows, other.shape[2]),
        bound=x.bound * other.bound * math.sqrt(depth),
    )


def attention(g, x):
    query = g.with_rank(x, 4)
    batch, heads, queries, depth = query.shape
    key = g.like(query) if g.random() < 0.5 else g.input((batch, g.choice([1, heads]), g.size(9), depth))
    mask = g.maybe(lambda: g.constant(1, 1, queries, key.shape[2]), 0.3)
    if g.random() < 0.2:
        mask = g.stored("f32", (1, 1, queries, key.shape[2]), mask_for(g, queries, key.shape[2]))
    scale = round(1 / math.sqrt(depth) / max(query.bound, 1), 3)
    return g.apply("attention", query, key, g.like(key), mask, bound=3, scale=scale, causal=g.random() < 0.4)


def recurrent(g, x):
    name, gates = g.choice([("rnn", 1), ("gru", 3), ("lstm", 4)])
    x, cells = g.with_rank(x, 3), g.size(9)
    batch, steps, depth = x.shape
    x = g.move("transpose", x, shape=(steps, batch, depth), order=[1, 0, 2])
    shares = g.apply("dense", x, weights(g, gates * cells, depth), shape=(steps, batch, gates * cells))
    operands = [
        shares,
        g.constant(batch, cells),
        g.constant(gates * cells, cells, bound=round(0.5 / math.sqrt(cells), 3)),
    ]
    operands += [g.maybe(lambda: g.constant(gates * cells))] + [g.constant(batch, cells)] * (name == "lstm")
    hidden = g.apply(
        name, *operands, shape=(steps, batch, cells), bound=1, reverse=not g.length and g.random() < 0.3
    )
    return g.move("transpose", hidden, shape=(batch, steps, cells), order=[1, 0, 2])
