#include "ops/rounding.h"

#include "ops/checks.h"

#include <math.h>

tine_scale fixed_scale(double factor) {
    int shift;
    double multiplier = round(ldexp(frexp(fmin(factor, 0x1p30 - 1), &shift), 31));
    if (multiplier == 0x1p31) multiplier /= 2, shift++;
    return shift < -30 ? (tine_scale){0, 0} : (tine_scale){(int32_t)multiplier, shift};
}

bool can_rescale(int64_t bound, tine_scale scale) {
    return scale.shift < 30 && bound < (int64_t)1 << (30 - (scale.shift > 0 ? scale.shift : 0));
}

tine_format clamped_format(Encoding encoding, float low, float high) {
    return (tine_format){dtype_size(encoding.dtype), encoding.quantization.zero_point,
                         quantize_number(low, encoding), quantize_number(high, encoding)};
}

tine_format format_of(Type type) {
    const DTypeInfo *info = dtype_info(type.dtype);
    return (tine_format){info->size, type.quantization.zero_point, (int32_t)info->min, (int32_t)info->max};
}

tine_output_s8 output_s8(Encoding encoding, float low, float high) {
    tine_format format = clamped_format(encoding, low, high);
    return (tine_output_s8){format.zero_point, format.min, format.max};
}

int32_t get_steps(const Tensor *tensor, int64_t index) {
    return (int32_t)get_integer(tensor, index) - tensor->type.quantization.zero_point;
}

void set_steps(Tensor *tensor, int64_t index, int32_t steps) {
    set_integer(tensor, index, tine_narrow(steps, format_of(tensor->type)));
}

bool is_integer_data(Type type) {
    int32_t zero_point = type.quantization.zero_point;
    bool is_centred = type.dtype == I8 ? zero_point >= INT8_MIN && zero_point <= INT8_MAX
                                       : type.dtype == I16 && zero_point == 0;
    return is_centred && isnormal(type.quantization.scale) && type.quantization.scale > 0;
}

void require_integer_data(Context *cx, const Node *node, const Value *value) {
    require(cx, node, is_integer_data(value->type), "quantized int8 or int16 data");
}

Type quantized_type(Context *cx, const Node *node, Shape shape, Encoding encoding) {
    Type type = encoded_type(encoding, shape);
    require(cx, node, is_integer_data(type),
            "a positive output scale, with an int8 zero point or as symmetric int16");
    return type;
}

void set_scale_field(Lowering *lowering, Step *step, const char *name, tine_scale scale) {
    set_struct_field(lowering, step, name, "multiplier shift", SHAPE(scale.multiplier, scale.shift));
}

void set_format_field(Lowering *lowering, Step *step, const char *name, tine_format format) {
    set_struct_field(lowering, step, name, "bytes zero_point min max",
                     SHAPE(format.bytes, format.zero_point, format.min, format.max));
}

void set_output_field(Lowering *lowering, Step *step, const char *name, tine_output_s8 output) {
    set_struct_field(lowering, step, name, "zero_point min max",
                     SHAPE(output.zero_point, output.min, output.max));
}
