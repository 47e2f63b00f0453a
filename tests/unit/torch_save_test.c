/* Pickles and the tensors in them, whole and damaged. */
#include "support.h"

#include "base/files.h"
#include "formats/pickle.h"
#include "formats/torch_save.h"

#define BYTES(literal) ((Bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

/* {"w": a 2 x 2 view of storage "0"}, with the offset as one byte and the strides as two integers. */
#define STATE_DICT(offset, strides)                       \
    BYTES("\x80\x02}\x8c\x01w"                            \
          "ctorch._utils\n_rebuild_tensor_v2\n("          \
          "(\x8c\x07storagectorch\nByteStorage\n\x8c\x01" \
          "0\x8c\x03"                                     \
          "cpuK\x06tQ"                                    \
          "K" offset "K\x02K\x02\x86" strides "\x86\x89}tRs.")

static StoredTensors list_tensors(Context *cx, Bytes pickle) {
    const char *path = path_join(cx, temporary_folder(cx), "sample.pt");
    const ZipEntry entries[] = {{"archive/data.pkl", pickle}, {"archive/data/0", BYTES("abcdef")}};
    write_zip(cx, path, entries, COUNT_OF(entries));
    return list_saved_tensors(cx, open_zip(cx, path));
}

static Tensor load_first(Context *cx, Bytes pickle) {
    StoredTensors tensors = list_tensors(cx, pickle);
    assert_int_equal(tensors.count, 1);
    assert_string_equal(tensors.items[0].name, "w");
    return load_tensor(&(StorageCache){.cx = cx}, tensors.items);
}

static void follows_offset_and_strides(Context *cx) {
    Tensor tensor = load_first(cx, STATE_DICT("\x01", "K\x01K\x03"));
    assert_string_equal(type_text(cx, tensor.type), "u8[2,2]");
    assert_memory_equal(tensor.data, "becf", 4);
}

static void records_calls_and_negative_numbers(Context *cx) {
    const Pickled *call =
        parse_pickle(cx, BYTES("cmath\ngcd\nJ\xfe\xff\xff\xff\x8a\x02\x00\x80\x86R."), "sample");
    assert_int_equal(call->kind, PICKLED_CALL);
    assert_string_equal(call->text, "math.gcd");
    assert_true(call->arguments->items.items[0]->integer == -2);
    assert_true(call->arguments->items.items[1]->integer == -32768);
}

static void load_beyond_storage(Context *cx) { load_first(cx, STATE_DICT("\x02", "K\x01K\x03")); }
static void load_before_storage(Context *cx) { load_first(cx, STATE_DICT("\x00", "K\x01J\xff\xff\xff\xff")); }
static void load_without_strides(Context *cx) { load_first(cx, STATE_DICT("\x00", "NN")); }
static void list_list_in_itself(Context *cx) { list_tensors(cx, BYTES("]q\x00h\x00\x61.")); }
static void parse_cut_off(Context *cx) { parse_pickle(cx, BYTES("\x8c\x09short"), "sample"); }
static void parse_empty_stack(Context *cx) { parse_pickle(cx, BYTES("N\x86."), "sample"); }
static void parse_unknown_memo(Context *cx) { parse_pickle(cx, BYTES("h\x05."), "sample"); }
static void parse_unknown_instruction(Context *cx) { parse_pickle(cx, BYTES("i."), "sample"); }

static void refuses_damage(Context *cx) {
    assert_fails(cx, load_beyond_storage, "too small for its tensor");
    assert_fails(cx, load_before_storage, "too small for its tensor");
    assert_fails(cx, load_without_strides, "is damaged");
    assert_fails(cx, list_list_in_itself, "is damaged");
    assert_fails(cx, parse_cut_off, "ends too early");
    assert_fails(cx, parse_empty_stack, "is damaged");
    assert_fails(cx, parse_unknown_memo, "is damaged");
    assert_fails(cx, parse_unknown_instruction, "instruction 0x69");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(follows_offset_and_strides),
                                       TEST(records_calls_and_negative_numbers), TEST(refuses_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
