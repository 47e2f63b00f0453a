"""Samples of the TFLite operators that only move numbers."""

import numpy as np

from tflite_samples import case, encoding_of

FORMS = "float32 int8 16x8"
SHAPE = (2, 4, 6, 8)
BLANK = np.empty(SHAPE)


def move(s, arguments, shape, source=SHAPE, **options):
    x = s.input(source)
    s.apply([x, *map(s.integers, arguments)], shape, encoding_of(x), **options)


@case("RESHAPE", FORMS, dict(shape=(8, -1)), dict(shape=(-1,)), dict(shape=(4, 1, 96), as_option=True))
def reshape(s, shape, as_option=False):
    options = {"new_shape": shape} if as_option else {}
    move(s, [] if as_option else [shape], BLANK.reshape(shape).shape, **options)


@case("EXPAND_DIMS", FORMS, dict(axis=0), dict(axis=-1), dict(axis=2))
def expand_dims(s, axis):
    move(s, [axis], np.expand_dims(BLANK, axis).shape)


@case("SQUEEZE", FORMS, dict(axes=[], shape=(3, 4)), dict(axes=[-2], shape=(1, 3, 4)))
def squeeze(s, axes, shape):
    move(s, [], shape, (1, 3, 1, 4), squeeze_dims=axes)


@case("TRANSPOSE", FORMS, dict(order=(0, 3, 1, 2)), dict(order=(3, 2, 1, 0)), dict(order=(0, 2, 1, 3)))
def transpose(s, order):
    move(s, [order], BLANK.transpose(order).shape)


@case("BROADCAST_TO", FORMS, dict(source=(4, 1, 8)), dict(source=(1,)))
def broadcast(s, source):
    move(s, [SHAPE], SHAPE, source)


@case("REVERSE_V2", FORMS, dict(axes=[1]), dict(axes=[-1]), dict(axes=[1, 2]))
def reverse(s, axes):
    move(s, [axes], SHAPE)


@case(
    "SLICE",
    FORMS,
    dict(begin=(0, 1, 2, 0), size=(2, 2, 3, 8), shape=(2, 2, 3, 8)),
    dict(begin=(1, 0, 5, 3), size=(-1, -1, 1, -1), shape=(1, 4, 1, 5)),
)
def plain_slice(s, begin, size, shape):
    move(s, [begin, size], shape)


def bits(flags):
    return sum(1 << position for position, flag in enumerate(flags) if flag)


@case(
    "STRIDED_SLICE",
    FORMS,
    dict(index=np.s_[:, 1:3, :, 2:]),
    dict(index=np.s_[:, -3:, ::2, 1:100:3]),
    dict(index=np.s_[1, :, -1, :-2]),
    dict(index=np.s_[::-1, 3:0:-2, -2::-1, :-100:-3]),
    dict(index=np.s_[..., 2:5]),
    dict(index=np.s_[:, None, 1, ...]),
    dict(index=np.s_[1:, 2]),
)
def strided_slice(s, index):
    parts = [part if isinstance(part, slice) else slice(0, 0) for part in index]
    parts = [slice(i, i + 1) if isinstance(i, int) else part for i, part in zip(index, parts, strict=True)]
    move(
        s,
        zip(*[(part.start or 0, part.stop or 0, part.step or 1) for part in parts], strict=True),
        BLANK[index].shape,
        begin_mask=bits(part.start is None for part in parts),
        end_mask=bits(part.stop is None for part in parts),
        ellipsis_mask=bits(part is ... for part in index),
        new_axis_mask=bits(part is None for part in index),
        shrink_axis_mask=bits(isinstance(part, int) for part in index),
    )


MARGINS = (dict(margins=[[0, 0], [1, 1], [2, 3], [0, 0]]), dict(margins=[[1, 0], [0, 2], [0, 0], [3, 1]]))


@case("PAD PADV2", f"{FORMS} uint8", *MARGINS)
def pad(s, margins):
    x = s.input(SHAPE, -2)
    filling = [s.constant((1,), encoding=encoding_of(x))] if s.operator == "PADV2" else []
    s.apply([x, s.integers(margins), *filling], np.pad(BLANK, margins).shape, encoding_of(x))


@case("MIRROR_PAD", FORMS, *(dict(each, mode=mode) for each in MARGINS for mode in ("REFLECT", "SYMMETRIC")))
def mirror_pad(s, margins, mode):
    move(s, [margins], np.pad(BLANK, margins).shape, mode=mode)


@case("SPACE_TO_DEPTH", "float32 int8")
def space_to_depth(s):
    move(s, [], (2, 2, 3, 32), block_size=2)


@case("DEPTH_TO_SPACE", "float32 int8")
def depth_to_space(s):
    move(s, [], (2, 8, 12, 2), block_size=2)


BLOCKS = (
    dict(space=SHAPE, block=[2, 3], margins=[[0, 0], [0, 0]], batch=(12, 2, 2, 8)),
    dict(space=SHAPE, block=[3, 2], margins=[[2, 3], [1, 1]], batch=(12, 3, 4, 8)),
    dict(space=(1, 10, 3), block=[4], margins=[[4, 2]], batch=(4, 4, 3)),
)


@case("SPACE_TO_BATCH_ND", FORMS, *BLOCKS)
def space_to_batch(s, space, block, margins, batch):
    move(s, [block, margins], batch, space)


@case("BATCH_TO_SPACE_ND", FORMS, *BLOCKS)
def batch_to_space(s, space, block, margins, batch):
    move(s, [block, margins], space, batch)


@case("CONCATENATION", f"{FORMS} uint8", dict(axis=-1), dict(axis=1), dict(axis=0))
def concatenate(s, axis):
    shared, parts = s.encoding(), [BLANK.take(range(size), axis) for size in (2, 1, 2)]
    # Only uint8 operands may differ in their encodings.
    inputs = [s.input(part.shape, encoding=None if s.form == "uint8" else shared) for part in parts]
    s.apply(inputs, np.concatenate(parts, axis).shape, shared, axis=axis)


@case("PACK", FORMS, dict(axis=0), dict(axis=1), dict(axis=-1))
def pack(s, axis):
    shared = s.encoding()
    inputs = [s.input((4, 5), encoding=shared) for _ in range(3)]
    s.apply(inputs, np.stack([np.empty((4, 5))] * 3, axis).shape, shared, values_count=3, axis=axis)


def divide(s, x, inputs, parts, **options):
    s.graph.apply(s.operator, inputs, [s.graph.output(p.shape, *encoding_of(x)) for p in parts], **options)


@case("UNPACK", FORMS, dict(axis=0), dict(axis=-3))
def unpack(s, axis):
    x = s.input(SHAPE)
    divide(s, x, [x], np.moveaxis(BLANK, axis, 0), num=SHAPE[axis], axis=axis)


@case("SPLIT", FORMS, dict(axis=-1, count=4), dict(axis=2, count=2))
def split(s, axis, count):
    x = s.input(SHAPE)
    divide(s, x, [s.integers(axis), x], np.split(BLANK, count, axis), num_splits=count)


@case("SPLIT_V", FORMS, dict(axis=-1, sizes=[1, -1, 2], cuts=[1, 6]), dict(axis=1, sizes=[3, 1], cuts=[3]))
def split_unevenly(s, axis, sizes, cuts):
    x = s.input(SHAPE)
    divide(s, x, [x, s.integers(sizes), s.integers(axis)], np.split(BLANK, cuts, axis), num_splits=len(sizes))


def positions(s, shape, limit, is_constant=False):
    return (s.constant if is_constant else s.input)(shape, 0, limit, s.encoding(dtype="int32"))


@case(
    "GATHER",
    FORMS,
    dict(axis=0, indices=(3,), shape=(3, 4, 6, 8)),
    dict(axis=-1, indices=(2, 3), shape=(2, 4, 6, 2, 3), is_constant=True),
    dict(axis=1, indices=(), shape=(2, 6, 8)),
    dict(axis=2, indices=(2, 5), shape=(2, 4, 5, 8), batch_dims=1),
)
def gather(s, axis, indices, shape, batch_dims=0, is_constant=False):
    x = s.input(SHAPE)
    inputs = [x, positions(s, indices, SHAPE[axis], is_constant)]
    s.apply(inputs, shape, encoding_of(x), axis=axis, batch_dims=batch_dims)


@case(
    "GATHER_ND", FORMS, dict(indices=(5, 2)), dict(indices=(2, 3, 4)), dict(indices=(3, 1), is_constant=True)
)
def gather_nd(s, indices, is_constant=False):
    x = s.input(SHAPE)
    s.apply([x, positions(s, indices, 2, is_constant)], indices[:-1] + SHAPE[indices[-1] :], encoding_of(x))


@case("EMBEDDING_LOOKUP", "float32 hybrid int8")
def embedding(s):
    table = s.weights((20, 8), 1)
    s.apply([positions(s, (5,), 20), table], (5, 8), encoding_of(table) if s.is_quantized else ["float32"])


@case("DYNAMIC_UPDATE_SLICE", "float32 int8", dict(is_constant=True), dict(is_constant=False))
def update_slice(s, is_constant):
    x = s.input(SHAPE)
    update = s.input((2, 1, 3, 8), encoding=encoding_of(x))
    s.apply([x, update, positions(s, (4,), 5, is_constant)], SHAPE, encoding_of(x))


@case("SHAPE", "float32 int8")
def shape_of(s):
    s.apply([s.input(SHAPE)], (4,), ["int32"], out_type="INT32")


@case("BROADCAST_ARGS", "float32")
def broadcast_shapes(s):
    shape, x = s.graph.tensor((4,), "int32"), s.input((6, 1))
    s.graph.apply(s.operator, [s.integers([2, 1, 6, 1]), s.integers([4, 1, 8])], [shape])
    s.graph.apply("BROADCAST_TO", [x, shape], [s.graph.output(SHAPE)])
