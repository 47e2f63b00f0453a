/* Reads the messages of onnx.proto. Each enum below gives a message's field numbers. */
#include "import/onnx/file.h"

#include "base/files.h"
#include "base/text.h"

#include <string.h>

static OnnxGraph read_graph(Cursor message, int depth);

static const char *read_domain(WireField field) {
    const char *domain = wire_string(field);
    return same_string(domain, "ai.onnx") ? "" : domain;
}

static void read_integers(OnnxIntegers *list, WireField field) {
    for (Cursor numbers = wire_numbers(field, WIRE_VARINT); cursor_left(&numbers);)
        push(numbers.cx, list, (int64_t)take_wire_number(&numbers, WIRE_VARINT));
}

static void read_floats(OnnxFloats *list, WireField field) {
    for (Cursor numbers = wire_numbers(field, WIRE_FIXED32); cursor_left(&numbers);)
        push(numbers.cx, list, take_wire_float(&numbers));
}

static OnnxAttribute read_attribute(Cursor message, int depth) {
    enum { NAME = 1, FLOAT, INT, STRING, TENSOR, GRAPH, FLOATS, INTS, STRINGS, KIND = 20, REFERENCE };
    Context *cx = message.cx;
    OnnxAttribute attribute = {.name = "", .reference = "", .tensor = {.cx = cx, .name = message.name}};
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == NAME) attribute.name = wire_string(field);
        if (field.number == REFERENCE) attribute.reference = wire_string(field);
        if (field.number == KIND) attribute.kind = wire_integer(field);
        if (field.number == FLOAT || field.number == FLOATS) read_floats(&attribute.floats, field);
        if (field.number == INT || field.number == INTS) read_integers(&attribute.integers, field);
        if (field.number == STRING || field.number == STRINGS)
            push(cx, &attribute.strings, wire_string(field));
        if (field.number == TENSOR) attribute.tensor = wire_bytes(field);
        if (field.number == GRAPH) {
            OnnxGraph graph = read_graph(wire_bytes(field), depth + 1);
            attribute.graph = duplicate(cx, &graph, 1, sizeof graph);
        }
    }
    /* Writers may leave out a value that is zero. */
    if (attribute.kind == ONNX_FLOAT && !attribute.floats.count) push(cx, &attribute.floats, 0);
    if (attribute.kind == ONNX_INT && !attribute.integers.count) push(cx, &attribute.integers, 0);
    if (attribute.kind == ONNX_STRING && !attribute.strings.count) push(cx, &attribute.strings, "");
    if (attribute.kind == ONNX_GRAPH && !attribute.graph) attribute.graph = NEW(cx, OnnxGraph);
    return attribute;
}

static OnnxNode read_node(Cursor message, int depth) {
    enum { INPUT = 1, OUTPUT, NAME, TYPE, ATTRIBUTE, DOMAIN = 7, OVERLOAD };
    Context *cx = message.cx;
    OnnxNode node = {.name = "", .type = "", .domain = "", .overload = ""};
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == INPUT) push(cx, &node.inputs, wire_string(field));
        if (field.number == OUTPUT) push(cx, &node.outputs, wire_string(field));
        if (field.number == NAME) node.name = wire_string(field);
        if (field.number == TYPE) node.type = wire_string(field);
        if (field.number == ATTRIBUTE) push(cx, &node.attributes, read_attribute(wire_bytes(field), depth));
        if (field.number == DOMAIN) node.domain = read_domain(field);
        if (field.number == OVERLOAD) node.overload = wire_string(field);
    }
    return node;
}

static OnnxAxis read_axis(Cursor message) {
    enum { SIZE = 1, SYMBOL };
    OnnxAxis axis = {-1, ""};
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == SIZE) axis.size = wire_integer(field);
        if (field.number == SYMBOL) axis.symbol = wire_string(field);
    }
    return axis;
}

static void read_shape(OnnxDeclaration *declaration, Cursor message) {
    enum { AXIS = 1 };
    declaration->has_shape = true;
    for (WireField field; next_wire_field(&message, &field);)
        if (field.number == AXIS) push(message.cx, &declaration->axes, read_axis(wire_bytes(field)));
}

static void read_tensor_type(OnnxDeclaration *declaration, Cursor message) {
    enum { ELEMENT_TYPE = 1, AXES };
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == ELEMENT_TYPE) declaration->element_type = wire_integer(field);
        if (field.number == AXES) read_shape(declaration, wire_bytes(field));
    }
}

static void read_type(OnnxDeclaration *declaration, Cursor message) {
    enum { TENSOR_TYPE = 1 };
    for (WireField field; next_wire_field(&message, &field);)
        if (field.number == TENSOR_TYPE) read_tensor_type(declaration, wire_bytes(field));
}

static OnnxDeclaration read_declaration(Cursor message) {
    enum { NAME = 1, TYPE };
    OnnxDeclaration declaration = {.name = ""};
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == NAME) declaration.name = wire_string(field);
        if (field.number == TYPE) read_type(&declaration, wire_bytes(field));
    }
    return declaration;
}

static OnnxInitializer read_initializer(Cursor message) {
    enum { NAME = 8 };
    OnnxInitializer initializer = {"", message};
    for (WireField field; next_wire_field(&message, &field);)
        if (field.number == NAME) initializer.name = wire_string(field);
    return initializer;
}

static OnnxGraph read_graph(Cursor message, int depth) {
    enum { NODE = 1, INITIALIZER = 5, INPUT = 11, OUTPUT, VALUE, SPARSE_INITIALIZER = 15 };
    Context *cx = message.cx;
    if (depth > ONNX_MAX_DEPTH)
        fail(cx, "%s nests graphs more than %d deep; simplify its branches", message.name, ONNX_MAX_DEPTH);
    OnnxGraph graph = {0};
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == NODE) push(cx, &graph.nodes, read_node(wire_bytes(field), depth));
        if (field.number == INITIALIZER) push(cx, &graph.initializers, read_initializer(wire_bytes(field)));
        if (field.number == INPUT) push(cx, &graph.inputs, read_declaration(wire_bytes(field)));
        if (field.number == OUTPUT) push(cx, &graph.outputs, read_declaration(wire_bytes(field)));
        if (field.number == VALUE) push(cx, &graph.values, read_declaration(wire_bytes(field)));
        if (field.number == SPARSE_INITIALIZER)
            fail(cx, "%s has sparse weights, which Tine does not read; save them dense", message.name);
    }
    return graph;
}

static void read_opset(int64_t *standard_version, Cursor message) {
    enum { DOMAIN = 1, VERSION };
    const char *domain = "";
    int64_t version = 0;
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == DOMAIN) domain = read_domain(field);
        if (field.number == VERSION) version = wire_integer(field);
    }
    if (!*domain) *standard_version = version;
}

static OnnxFunction read_function(Cursor message) {
    enum { NAME = 1, INPUT = 4, OUTPUT, NODE = 7, OPSET = 9, DOMAIN, DEFAULT, OVERLOAD = 13 };
    Context *cx = message.cx;
    OnnxFunction function = {.name = "", .domain = "", .overload = ""};
    OnnxGraph *body = &function.body;
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == NAME) function.name = wire_string(field);
        if (field.number == INPUT) push(cx, &body->inputs, (OnnxDeclaration){.name = wire_string(field)});
        if (field.number == OUTPUT) push(cx, &body->outputs, (OnnxDeclaration){.name = wire_string(field)});
        if (field.number == NODE) push(cx, &body->nodes, read_node(wire_bytes(field), 0));
        if (field.number == OPSET) read_opset(&function.opset, wire_bytes(field));
        if (field.number == DOMAIN) function.domain = read_domain(field);
        if (field.number == DEFAULT) push(cx, &function.defaults, read_attribute(wire_bytes(field), 0));
        if (field.number == OVERLOAD) function.overload = wire_string(field);
    }
    return function;
}

OnnxFile read_onnx_file(Context *cx, const char *path) {
    enum { PRODUCER = 2, GRAPH = 7, OPSET, FUNCTION = 25 };
    Cursor message = {cx, read_file(cx, path), path, 0};
    static const char external_key[] = "\x08location"; /* with its length; tensors are read only when used */
    OnnxFile file = {.producer = "",
                     .may_have_external_data =
                         memmem(message.bytes.data, message.bytes.size, external_key, strlen(external_key))};
    bool has_opsets = false;
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == PRODUCER) file.producer = wire_string(field);
        if (field.number == GRAPH) file.graph = read_graph(wire_bytes(field), 0);
        if (field.number == OPSET) read_opset(&file.opset, wire_bytes(field));
        if (field.number == FUNCTION) push(cx, &file.functions, read_function(wire_bytes(field)));
        has_opsets |= field.number == OPSET;
    }
    if (file.graph.outputs.count == 0) fail_as_damaged(&message, "it holds no graph with outputs");
    if (!has_opsets) fail_as_damaged(&message, "it names no operator set");
    return file;
}
