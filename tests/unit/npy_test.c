/* NumPy's files, whole and damaged. */
#include "support.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/npy.h"

#include <string.h>

/* The elements are the bytes 0, 1, 2, ... */
static Tensor parse(Context *cx, const char *type, const char *order, const char *shape, uint8_t byte_count) {
    const char *header =
        format(cx, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", type, order, shape);
    Text file = {.cx = cx};
    append_bytes(&file, "\x93NUMPY\1", 8);
    append_bytes(&file, (uint8_t[]){(uint8_t)strlen(header), 0}, 2);
    append(&file, "%s", header);
    for (uint8_t byte = 0; byte < byte_count; byte++) append_bytes(&file, &byte, 1);
    return parse_npy(cx, (Bytes){(const uint8_t *)file.data, file.length}, "sample");
}

static void reads_both_orders(Context *cx) {
    Tensor columns = parse(cx, "|u1", "True", "2, 3", 6), big = parse(cx, ">i2", "False", "2,", 4);
    assert_string_equal(type_text(cx, columns.type), "u8[2,3]");
    assert_memory_equal(columns.data, ((uint8_t[]){0, 2, 4, 1, 3, 5}), 6);
    assert_memory_equal(big.data, ((int16_t[]){0x0001, 0x0203}), 4);
}

static void reads_what_it_wrote(Context *cx) {
    const char *path = path_join(cx, temporary_folder(cx), "sample.npz");
    NamedTensors written = {0};
    push(cx, &written, (NamedTensor){"matrix", parse(cx, "<f4", "False", "2, 3", 24)});
    push(cx, &written, (NamedTensor){"count", parse(cx, "<i8", "False", "", 8)});
    push(cx, &written, (NamedTensor){"empty", parse(cx, "|b1", "False", "0, 4", 0)});
    write_npz(cx, path, &written);
    NamedTensors read = read_npz(cx, open_zip(cx, path));
    assert_int_equal(read.count, written.count);
    for (int i = 0; i < read.count; i++) {
        const Tensor *before = &written.items[i].tensor, *after = &read.items[i].tensor;
        assert_string_equal(read.items[i].name, written.items[i].name);
        assert_true(same_type(after->type, before->type));
        assert_memory_equal(after->data, before->data, type_bytes(before->type));
    }
}

static void reads_compressed_archives(Context *cx) {
    NamedTensors tensors = read_npz(cx, open_zip(cx, "models/float64.npz"));
    assert_string_equal(tensors.items[1].name, "output_0");
    assert_string_equal(type_text(cx, tensors.items[1].tensor.type), "f64[1,2,3]");
}

static void parse_cut_off(Context *cx) { parse(cx, "<f4", "False", "2,", 7); }
static void parse_objects(Context *cx) { parse(cx, "|O", "False", "1,", 8); }
static void parse_negative_size(Context *cx) { parse(cx, "<f4", "False", "-1,", 4); }
static void parse_huge_size(Context *cx) { parse(cx, "<f4", "False", "4294967296, 4294967296", 4); }
static void parse_text(Context *cx) { parse_npy(cx, read_file(cx, "CMakeLists.txt"), "sample"); }

static void refuses_damage(Context *cx) {
    assert_fails(cx, parse_cut_off, "sample ends too early");
    assert_fails(cx, parse_objects, "the element type '|O'");
    assert_fails(cx, parse_negative_size, "damaged header");
    assert_fails(cx, parse_huge_size, "more than the limit");
    assert_fails(cx, parse_text, "is not a NumPy array");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(reads_both_orders), TEST(reads_what_it_wrote),
                                       TEST(reads_compressed_archives), TEST(refuses_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
