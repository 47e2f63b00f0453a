/* A product of two floats is exact in a double, so fusing it with the addition changes no bit. Nor does the
 * blocking, since each sum has a lane to itself. */
#include "ops/dot_products.h"

#include "base/arithmetic.h"

#include <string.h>

enum { TILE_ROWS = 16, TILE_COLUMNS = 6, BLOCK_DEPTH = 288 };

typedef float FourFloats __attribute__((vector_size(4 * sizeof(float))));
typedef double Four __attribute__((vector_size(4 * sizeof(double))));
typedef double Eight __attribute__((vector_size(8 * sizeof(double))));

/* One element from each of a tile's rows. */
typedef union {
    Eight eights[2];
    Four fours[4];
    double rows[TILE_ROWS];
} Slice;

typedef struct {
    const Slice *a;
    const double *b; /* [TILE_COLUMNS][BLOCK_DEPTH] */
    int64_t rows, depth;
    Slice sums[TILE_COLUMNS];
} Tile;

/* These dissolve into each version of `multiply_block`, and take on its instruction set. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

#ifdef __clang__
#pragma clang fp contract(fast)
#else
#pragma GCC optimize("fp-contract=fast")
#endif

/* The last row stands in for those that a tile lacks. */
INLINE const float *row_of(FloatRows rows, int64_t index) {
    return rows.data + (index < rows.count ? index : rows.count - 1) * rows.stride;
}

INLINE void read_slices(Slice *slices, FloatRows a, int64_t first, int64_t depth) {
    for (int half = 0; half < TILE_ROWS && first + half < a.count; half += TILE_ROWS / 2) {
        const float *rows[TILE_ROWS / 2];
        for (int i = 0; i < TILE_ROWS / 2; i++) rows[i] = row_of(a, first + half + i);
        for (int64_t k = 0; k < depth; k++) {
            UNROLL
            for (int i = 0; i < TILE_ROWS / 2; i++) slices[k].rows[half + i] = rows[i][k * a.step];
        }
    }
}

INLINE void read_row(double *to, const float *from, int64_t step, int64_t depth) {
    int64_t k = 0;
    for (; step == 1 && k + 4 <= depth; k += 4) {
        FourFloats floats;
        memcpy(&floats, from + k, sizeof floats);
        Four doubles = {floats[0], floats[1], floats[2], floats[3]};
        memcpy(to + k, &doubles, sizeof doubles);
    }
    for (; k < depth; k++) to[k] = from[k * step];
}

/* Defines a function that adds the products of the rows in two of a slice's `vectors`, from `first` on. */
#define DEFINE_MULTIPLY(name, Vector, vectors)                                            \
    INLINE void name(Tile *tile, int first) {                                             \
        Vector upper[TILE_COLUMNS], lower[TILE_COLUMNS];                                  \
        UNROLL for (int j = 0; j < TILE_COLUMNS; j++) {                                   \
            upper[j] = tile->sums[j].vectors[first];                                      \
            lower[j] = tile->sums[j].vectors[first + 1];                                  \
        }                                                                                 \
        for (int64_t k = 0; k < tile->depth; k++) {                                       \
            UNROLL for (int64_t j = 0; j < TILE_COLUMNS; j++) {                           \
                upper[j] += tile->a[k].vectors[first] * tile->b[j * BLOCK_DEPTH + k];     \
                lower[j] += tile->a[k].vectors[first + 1] * tile->b[j * BLOCK_DEPTH + k]; \
            }                                                                             \
        }                                                                                 \
        UNROLL for (int j = 0; j < TILE_COLUMNS; j++) {                                   \
            tile->sums[j].vectors[first] = upper[j];                                      \
            tile->sums[j].vectors[first + 1] = lower[j];                                  \
        }                                                                                 \
    }

DEFINE_MULTIPLY(multiply_eight_rows, Four, fours)
DEFINE_MULTIPLY(multiply_sixteen_rows, Eight, eights)

/* Adds to the `columns` sums in each row from `corner` on. */
INLINE void multiply_tile(Tile *tile, double *corner, int64_t stride, int64_t columns, bool has_eights) {
    for (int64_t i = 0; i < tile->rows; i++) {
        UNROLL
        for (int j = 0; j < TILE_COLUMNS; j++)
            if (j < columns) tile->sums[j].rows[i] = corner[i * stride + j];
    }
    if (has_eights && tile->rows > TILE_ROWS / 2)
        multiply_sixteen_rows(tile, 0);
    else
        for (int row = 0; row < tile->rows; row += TILE_ROWS / 2) multiply_eight_rows(tile, row / 4);
    for (int64_t i = 0; i < tile->rows; i++) {
        UNROLL
        for (int j = 0; j < TILE_COLUMNS; j++)
            if (j < columns) corner[i * stride + j] = tile->sums[j].rows[i];
    }
}

/* Adds to the sums. The rows of `a` and the depth fit a block. */
INLINE void multiply_block(FloatRows a, FloatRows b, int64_t depth, double *sums, bool has_eights) {
    Slice slices[DOT_BLOCK_ROWS / TILE_ROWS][BLOCK_DEPTH];
    double columns[TILE_COLUMNS * BLOCK_DEPTH];
    Tile tile = {.b = columns, .depth = depth};
    for (int64_t row = 0; row < a.count; row += TILE_ROWS)
        read_slices(slices[row / TILE_ROWS], a, row, depth);
    for (int64_t column = 0; column < b.count; column += TILE_COLUMNS) {
        for (int64_t j = 0; j < TILE_COLUMNS; j++)
            read_row(columns + j * BLOCK_DEPTH, row_of(b, column + j), b.step, depth);
        for (int64_t row = 0; row < a.count; row += TILE_ROWS) {
            tile.a = slices[row / TILE_ROWS];
            tile.rows = a.count - row < TILE_ROWS ? a.count - row : TILE_ROWS;
            multiply_tile(&tile, sums + row * b.count + column, b.count, b.count - column, has_eights);
        }
    }
}

typedef void BlockMultiplier(FloatRows a, FloatRows b, int64_t depth, double *sums);

static void multiply_anywhere(FloatRows a, FloatRows b, int64_t depth, double *sums) {
    multiply_block(a, b, depth, sums, false);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void multiply_avx2(FloatRows a, FloatRows b, int64_t depth,
                                                              double *sums) {
    multiply_block(a, b, depth, sums, false);
}

__attribute__((target("avx512f,fma"))) static void multiply_avx512(FloatRows a, FloatRows b, int64_t depth,
                                                                   double *sums) {
    multiply_block(a, b, depth, sums, true);
}
#endif

static BlockMultiplier *best_multiplier(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return multiply_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return multiply_avx2;
#endif
    return multiply_anywhere;
}

void dot_products(FloatRows a, FloatRows b, int64_t depth, double *sums) {
    BlockMultiplier *multiply = best_multiplier();
    for (int64_t i = 0; i < a.count * b.count; i++) sums[i] = 0;
    for (int64_t row = 0; row < a.count; row += DOT_BLOCK_ROWS) {
        for (int64_t k = 0; k < depth; k += BLOCK_DEPTH) {
            FloatRows some_a = a, some_b = b;
            some_a.count = min_of(DOT_BLOCK_ROWS, a.count - row);
            some_a.data += row * a.stride + k * a.step;
            some_b.data += k * b.step;
            multiply(some_a, some_b, min_of(BLOCK_DEPTH, depth - k), sums + row * b.count);
        }
    }
}
