/* Making and splitting complex tensors, and the arithmetic on them that is not linear. */
#include "import/pt2/aten/aten.h"

#include "import/complex_numbers.h"
#include "import/einsum.h"

Value *complex_operand(Call *call, const char *name) {
    Value *value = operand(call, name, F32);
    return is_complex_argument(call, name) ? value : complex_from_real(call->graph, value);
}

static Value *import_complex(Call *call) {
    Value *real = tensor_argument(call, "real");
    return make_complex(call->graph, real, tensor_argument(call, "imag"));
}

static Value *import_polar(Call *call) {
    Value *magnitude = tensor_argument(call, "abs");
    return complex_from_polar(call->graph, magnitude, tensor_argument(call, "angle"));
}

/* A real tensor is its own real part and its own conjugate. */
static Value *import_if_complex(Call *call) {
    return is_complex_argument(call, "self") ? call->row->formula(call->graph, self(call)) : self(call);
}

/* It copies if there is something to resolve. The variant says that this is a conjugation, not a sign. */
static Value *import_resolve(Call *call) {
    bool is_its_kind = is_complex_argument(call, "self") == call->row->variant;
    call->is_copy = is_its_kind && is_conjugated(call->cx, variable_argument(call, "self"));
    return self(call);
}

const AtenOperator aten_complex_makers[] = {
    ATEN("complex", import_complex, TAKES_COMPLEX),
    ATEN("polar", import_polar, TAKES_COMPLEX),
    ATEN("view_as_real", self, VIEW | TAKES_COMPLEX),
    ATEN("view_as_complex", self, VIEW | TAKES_COMPLEX),
    ATEN("resolve_conj", import_resolve, VIEW | TAKES_COMPLEX, .variant = true),
    ATEN("resolve_neg", import_resolve, VIEW | TAKES_COMPLEX),
    ATEN("real", import_if_complex, VIEW | TAKES_COMPLEX, .formula = real_part),
    ATEN("imag", import_if_complex, VIEW | TAKES_COMPLEX, .formula = imaginary_part),
    ATEN("conj", import_if_complex, VIEW | TAKES_COMPLEX, .formula = conjugate),
    ATEN("_conj", import_if_complex, VIEW | TAKES_COMPLEX, .formula = conjugate),
    ATEN("conj_physical", import_if_complex, TAKES_COMPLEX, .formula = conjugate),
    ATEN("_conj_physical", import_if_complex, TAKES_COMPLEX, .formula = conjugate),
    {0},
};

static Value *import_complex_formula(Call *call) {
    return call->row->formula(call->graph, complex_operand(call, "self"));
}

/* Two real products suffice if one factor is real. */
static Value *product_of(Call *call, Value *(*product)(Graph *, Value *, Value *), const char *second) {
    Graph *graph = call->graph;
    Value *a = operand(call, "self", F32), *b = operand(call, second, F32);
    bool a_is_complex = is_complex_argument(call, "self"), b_is_complex = is_complex_argument(call, second);
    expect(call, (a_is_complex && b_is_complex) || product == multiply);
    if (a_is_complex && b_is_complex) return complex_product(graph, product, a, b);
    return a_is_complex ? complex_with_real(graph, &op_mul, a, b) : complex_with_real(graph, &op_mul, b, a);
}

static Value *import_complex_mul(Call *call) { return product_of(call, multiply, "other"); }
static Value *import_complex_matmul(Call *call) { return product_of(call, matrix_product, "other|mat2"); }

static Value *import_complex_div(Call *call) {
    Value *a = complex_operand(call, "self"), *b = operand(call, "other", F32);
    return is_complex_argument(call, "other") ? complex_quotient(call->graph, a, b)
                                              : complex_with_real(call->graph, &op_div, a, b);
}

static Value *import_complex_pow(Call *call) {
    return complex_power(call->graph, complex_operand(call, "self"), real_argument(call, "exponent"));
}

static Value *complex_square(Graph *graph, Value *z) { return complex_power(graph, z, 2); }
static Value *complex_square_root(Graph *graph, Value *z) { return complex_power(graph, z, 0.5); }

static Value *complex_reciprocal(Graph *graph, Value *z) {
    Value *divisor = squared_magnitude(graph, z);
    return complex_with_real(graph, &op_div, conjugate(graph, z), divisor);
}

/* The real equation, for each choice of parts: i * i moves a term to the other part, with a change of sign.
 */
static Value *import_complex_einsum(Call *call) {
    Graph *graph = call->graph;
    Variables factors = variables_argument(call, "tensors");
    const char *equation = string_or(call, "equation", "");
    skip_argument(call, "path"); /* only a hint at a cheap order */
    Value *view = einsum_view(call, equation);
    if (view) return view;
    Values values = full_tensor_list(call, "tensors", 0);
    if (values.count > 3) refuse(call, "more than three complex operands");
    Value *sums[2] = {NULL, NULL}, *parts[3];
    for (unsigned choice = 0; choice < 1U << values.count; choice++) {
        for (int i = 0; i < values.count; i++) {
            Value *z = factors.items[i]->layout.scalar->is_complex
                           ? values.items[i]
                           : complex_from_real(graph, values.items[i]);
            parts[i] = (choice >> i & 1 ? imaginary_part : real_part)(graph, z);
        }
        int turns = __builtin_popcount(choice);
        Value *term = times(graph, einsum(graph, equation, parts, values.count), turns & 2 ? -1 : 1),
              **sum = &sums[turns & 1];
        *sum = *sum ? add(graph, *sum, term) : term;
    }
    return make_complex(graph, sums[0], sums[1]);
}

const AtenOperator aten_complex_forms[] = {
    ATEN("mul", import_complex_mul),
    ATEN("multiply", import_complex_mul),
    ATEN("div", import_complex_div),
    ATEN("divide", import_complex_div),
    ATEN("true_divide", import_complex_div),
    ATEN("matmul", import_complex_matmul),
    ATEN("mm", import_complex_matmul),
    ATEN("bmm", import_complex_matmul),
    ATEN("einsum", import_complex_einsum),
    ATEN("pow", import_complex_pow),
    ATEN("square", import_complex_formula, .formula = complex_square),
    ATEN("sqrt", import_complex_formula, .formula = complex_square_root),
    ATEN("reciprocal", import_complex_formula, .formula = complex_reciprocal),
    ATEN("abs", import_complex_formula, .formula = complex_magnitude),
    ATEN("absolute", import_complex_formula, .formula = complex_magnitude),
    ATEN("angle", import_complex_formula, .formula = complex_angle),
    ATEN("sgn", import_complex_formula, .formula = complex_sign),
    ATEN("exp", import_complex_formula, .formula = complex_exponential),
    ATEN("log", import_complex_formula, .formula = complex_logarithm),
    {0},
};
