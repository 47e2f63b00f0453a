/* Dense layers, and products of vectors, matrices and tensors. */
#include "import/pt2/aten/aten.h"

#include "import/einsum.h"
#include "import/indexing.h"
#include "import/statistics.h"
#include "ops/linear.h"

#include <string.h>

static Value *import_linear(Call *call) {
    Graph *graph = call->graph;
    Value *x = self(call), *weights = tensor_argument(call, "weight"), *bias = optional_tensor(call, "bias");
    expect(call, rank_of(weights) == 1 || rank_of(weights) == 2);
    bool is_layer = is_float(dtype_of(x)) && rank_of(weights) == 2 && count_of(x) > 0;
    if (is_layer && (!bias || same_shape(shape_of(bias), SHAPE(size_of(weights, 0)))))
        return dense(graph, x, weights, bias);
    Value *product = matrix_product(graph, x, move_axis(graph, weights, 0, rank_of(weights) - 1));
    return bias ? add(graph, product, bias) : product;
}

static Value *import_matmul(Call *call) {
    Value *a = promoted(call, "self");
    return matrix_product(call->graph, a, promoted(call, "other|mat2|vec|tensor"));
}

static Value *outer_product(Graph *graph, Value *a, Value *b) {
    return (dtype_of(a) == BOOL ? both : multiply)(graph, insert_axis(graph, a, rank_of(a)), b);
}

static Value *import_outer(Call *call) {
    Value *a = promoted(call, "self");
    return outer_product(call->graph, a, promoted(call, "vec2"));
}

static Value *summed_products(Graph *graph, Value *a, Value *b) {
    return einsum(graph, "bij,bjk->ik", (Value *[]){a, b}, 2);
}

/* beta * self + alpha * product. With a beta of 0, not even a NaN in self counts. */
static Value *import_added_product(Call *call) {
    Graph *graph = call->graph;
    DType dtype = is_float(result_dtype(call)) ? F32 : I64;
    Value *a = operand(call, "mat1|batch1|mat|vec1", dtype),
          *b = operand(call, "mat2|batch2|vec|vec2", dtype);
    Value *addend = operand(call, "self", dtype),
          *product = scaled_by(call, call->row->combine(graph, a, b), "alpha");
    return real_or(call, "beta", 1) == 0 ? product : add(graph, product, scaled_by(call, addend, "beta"));
}

/* Whether it has one operand and sums over nothing. Without an arrow, a repeated letter is summed. */
static bool only_rearranges(const char *equation) {
    const char *arrow = strstr(equation, "->");
    for (const char *label = equation; *label && label != arrow; label++) {
        bool is_kept = arrow ? strchr(arrow, *label) != NULL : *label == '.' || !strchr(label + 1, *label);
        if (*label == ',' || (*label != ' ' && !is_kept)) return false;
    }
    return true;
}

/* A complex tensor's last axis gets a label of its own. */
static const char *with_parts_axis(Context *cx, const char *equation) {
    const char *arrow = strstr(equation, "->");
    if (arrow) return format(cx, "%.*s~%s~", (int)(arrow - equation), equation, arrow);
    const char *explicit = format(cx, "%s~->...", equation);
    for (int letter = 'A'; letter <= 'z'; letter++)
        if (strchr(equation, letter)) explicit = format(cx, "%s%c", explicit, letter);
    return format(cx, "%s~", explicit);
}

Value *einsum_view(Call *call, const char *equation) {
    if (!only_rearranges(equation)) return NULL;
    call->viewed = variable_argument(call, "tensors");
    const ScalarType *scalar = call->viewed->layout.scalar;
    expect(call, result_layout(call).scalar == scalar);
    Value *x = tensor_argument(call, "tensors");
    return einsum(call->graph, scalar->is_complex ? with_parts_axis(call->cx, equation) : equation, &x, 1);
}

static Value *import_einsum(Call *call) {
    const char *equation = string_or(call, "equation", "");
    skip_argument(call, "path"); /* only a hint at a cheap order */
    Value *view = einsum_view(call, equation);
    if (view) return view;
    Values operands = operand_list(call, "tensors", is_float(result_dtype(call)) ? F32 : I64);
    return einsum(call->graph, equation, operands.items, operands.count);
}

/* Contracts the axes pairwise. The others stay in order, those of a first. */
static Value *contract_axes(Call *call, Value *a, Shape a_axes, Value *b, Shape b_axes) {
    char *a_labels = format(call->cx, "%.*s", rank_of(a), "abcdefgh"),
         *b_labels = format(call->cx, "%.*s", rank_of(b), "ijklmnop");
    expect(call, a_axes.rank == b_axes.rank && a_axes.rank <= rank_of(a) && b_axes.rank <= rank_of(b));
    for (int i = 0; i < a_axes.rank; i++) b_labels[b_axes.dims[i]] = a_labels[a_axes.dims[i]];
    return einsum(call->graph, format(call->cx, "%s,%s", a_labels, b_labels), (Value *[]){a, b}, 2);
}

static Value *import_tensordot(Call *call) {
    Value *a = promoted(call, "self"), *b = promoted(call, "other");
    return contract_axes(call, a, axis_list(call, "dims_self", rank_of(a)), b,
                         axis_list(call, "dims_other", rank_of(b)));
}

static Value *import_inner(Call *call) {
    Value *a = promoted(call, "self"), *b = promoted(call, "other");
    if (rank_of(a) == 0 || rank_of(b) == 0) return multiply(call->graph, a, b);
    return contract_axes(call, a, SHAPE(rank_of(a) - 1), b, SHAPE(rank_of(b) - 1));
}

static Value *import_bilinear(Call *call) {
    Value *first = tensor_argument(call, "input1"), *second = tensor_argument(call, "input2");
    Value *weights = tensor_argument(call, "weight"), *bias = optional_tensor(call, "bias");
    Value *product = einsum(call->graph, "...i,oij,...j->...o", (Value *[]){first, weights, second}, 3);
    return bias ? add(call->graph, product, bias) : product;
}

static Value *import_cross(Call *call) {
    Graph *graph = call->graph;
    Shape shape = result_shape(call);
    Value *a = broadcast(graph, promoted(call, "self"), shape),
          *b = broadcast(graph, promoted(call, "other"), shape);
    int axis = axis_or(call, "dim", -1, shape.rank);
    expect(call, shape.dims[axis] == 3);
    Value *forward = multiply(graph, a, roll_axis(graph, b, axis, -1)),
          *backward = multiply(graph, b, roll_axis(graph, a, axis, -1));
    return roll_axis(graph, subtract(graph, forward, backward), axis, -1);
}

static Value *import_vecdot(Call *call) {
    Value *a = promoted(call, "x"), *products = multiply(call->graph, a, promoted(call, "y"));
    int64_t axes = 1 << axis_or(call, "dim", -1, rank_of(products));
    return drop_axes(call->graph, total(call->graph, &op_sum, products, axes), axes);
}

const AtenOperator aten_products[] = {
    ATEN("linear", import_linear),
    ATEN("matmul", import_matmul),
    ATEN("linalg_matmul", import_matmul),
    ATEN("mm", import_matmul),
    ATEN("bmm", import_matmul),
    ATEN("mv", import_matmul),
    ATEN("dot", import_matmul),
    ATEN("vdot", import_matmul),
    ATEN("outer", import_outer),
    ATEN("ger", import_outer),
    ATEN("addmm", import_added_product, .combine = matrix_product),
    ATEN("addmv", import_added_product, .combine = matrix_product),
    ATEN("baddbmm", import_added_product, .combine = matrix_product),
    ATEN("addbmm", import_added_product, .combine = summed_products),
    ATEN("addr", import_added_product, .combine = outer_product),
    ATEN("einsum", import_einsum),
    ATEN("tensordot", import_tensordot),
    ATEN("inner", import_inner),
    ATEN("bilinear", import_bilinear),
    ATEN("linalg_cross", import_cross),
    ATEN("linalg_vecdot", import_vecdot),
    {0},
};
