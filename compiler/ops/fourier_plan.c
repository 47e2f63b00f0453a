#include "ops/fourier_plan.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>

double complex root_of_unity(int64_t k, int64_t length) {
    double angle = -2 * M_PI * (double)(k % length) / (double)length;
    return 4 * k % length == 0 ? round(cos(angle)) + round(sin(angle)) * I : cos(angle) + sin(angle) * I;
}

/* Exactly symmetric, so that vectors which pass each other in the middle write the same numbers. */
double complex mirror_turn(int64_t k, int64_t points) {
    bool is_past_middle = 2 * k > points;
    double complex turn = (1 - I * root_of_unity(is_past_middle ? points - k : k, 2 * points)) / 2;
    return is_past_middle ? conj(turn) : turn;
}

int64_t next_radix(int64_t points) {
    if (points % 4 == 0) return 4;
    for (int64_t factor = 2; factor * factor <= points; factor++)
        if (points % factor == 0) return factor;
    return points;
}

int pass_count(int64_t points) {
    int count = 1;
    while ((points /= next_radix(points)) > 1) count++;
    return count;
}

int32_t fixed_turn(double part) {
    double size = 4 * fmin(floor(ldexp(fabs(part), 29)), 0x1p29 - 1) + 2;
    return (int32_t)(part < 0 ? -size : size);
}

static void set_pair(Tensor *pairs, int64_t index, double complex z) {
    bool is_fixed = pairs->type.dtype == I32;
    set_real(pairs, 2 * index, is_fixed ? fixed_turn(creal(z)) : creal(z));
    set_real(pairs, 2 * index + 1, is_fixed ? fixed_turn(cimag(z)) : cimag(z));
}

static Tensor radices_of(const Lowering *lowering, DType dtype, int64_t points) {
    Tensor list = new_tensor(lowering->cx, plain_type(dtype, SHAPE(pass_count(points))));
    for (int64_t i = 0; i < tensor_count(&list); i++, points /= next_radix(points))
        set_integer(&list, i, next_radix(points));
    return list;
}

static Tensor pass_tables(const Lowering *lowering, DType dtype, int64_t points) {
    int64_t size = points - 1, at = 0;                   /* the turns of all passes */
    if (dtype == I32) size += most_pairs(lowering->isa); /* a vector may reach past the last turn */
    int passes = pass_count(points);
    for (int64_t i = 0, left = points; i < passes; i++, left /= next_radix(left)) size += next_radix(left);
    Tensor tables = new_tensor(lowering->cx, plain_type(dtype, SHAPE(size, 2)));
    for (int i = 0; i < passes; i++) {
        int64_t radix = next_radix(points), count = points / radix;
        for (int64_t k = 0; k < radix; k++) set_pair(&tables, at++, root_of_unity(k, radix));
        for (int64_t k = 1; k < radix; k++)
            for (int64_t p = 0; p < count; p++) set_pair(&tables, at++, root_of_unity(k * p, points));
        points = count;
    }
    return tables;
}

/* The integers are doubled, since their products are halved. */
static Tensor mirror_turns(const Lowering *lowering, DType dtype, int64_t points) {
    int64_t count = points / 2 + most_pairs(lowering->isa);
    Tensor turns = new_tensor(lowering->cx, plain_type(dtype, SHAPE(count, 2)));
    for (int64_t k = 0; k < count; k++) set_pair(&turns, k, (dtype == I32 ? 2 : 1) * mirror_turn(k, points));
    return turns;
}

typedef Tensor TableBuilder(const Lowering *lowering, DType dtype, int64_t points);

static View shared_table(Lowering *lowering, const char *name, TableBuilder *build, DType dtype,
                         int64_t points) {
    const char *key = format(lowering->cx, "%s %d %" PRId64, name, (int)dtype, points);
    View *table = table_get(&lowering->packed, key);
    if (!table) {
        table = NEW(lowering->cx, View);
        *table = stored(lowering, build(lowering, dtype, points));
        table_set(&lowering->packed, key, table);
    }
    return *table;
}

FourierTables fourier_tables(Lowering *lowering, DType dtype, int64_t points, bool has_mirror) {
    FourierTables tables = {.radices = shared_table(lowering, "radices", radices_of, I32, points)};
    tables.passes = shared_table(lowering, "passes", pass_tables, dtype, points);
    if (has_mirror) tables.turns = shared_table(lowering, "turns", mirror_turns, dtype, points);
    return tables;
}
