/* Zip archives, whole and damaged. */
#include "support.h"

#include "base/files.h"
#include "formats/zip.h"

#include <string.h>

static const char contents[] = "the contents of an entry";

static Bytes sample_archive(Context *cx) {
    const char *path = path_join(cx, temporary_folder(cx), "sample.zip");
    const ZipEntry entries[] = {{"folder/text", {(const uint8_t *)contents, sizeof contents}},
                                {"empty", {NULL, 0}}};
    write_zip(cx, path, entries, COUNT_OF(entries));
    return read_file(cx, path);
}

static void reads_what_it_wrote(Context *cx) {
    const Zip *zip = open_zip_bytes(cx, sample_archive(cx), "sample");
    assert_int_equal(entry_names(zip).count, 2);
    assert_string_equal(find_entry(zip, "text"), "folder/text");
    assert_null(find_entry(zip, "ext"));
    assert_string_equal((const char *)read_entry(zip, "folder/text").data, contents);
    assert_int_equal(read_entry(zip, "empty").size, 0);
}

static void read_changed_entry(Context *cx) {
    Bytes archive = sample_archive(cx);
    *(char *)memmem(archive.data, archive.size, contents, sizeof contents) ^= 1;
    read_entry(open_zip_bytes(cx, archive, "sample"), "folder/text");
}

static void read_absent_entry(Context *cx) {
    read_entry(open_zip_bytes(cx, sample_archive(cx), "sample"), "other");
}

static void open_cut_archive(Context *cx) {
    Bytes archive = sample_archive(cx);
    open_zip_bytes(cx, (Bytes){archive.data, archive.size - 30}, "sample");
}

static void open_other_file(Context *cx) { open_zip(cx, "CMakeLists.txt"); }

static void refuses_damage(Context *cx) {
    assert_fails(cx, read_changed_entry, "folder/text has the wrong size or checksum");
    assert_fails(cx, read_absent_entry, "it lacks other");
    assert_fails(cx, open_cut_archive, "sample is cut off or damaged");
    assert_fails(cx, open_other_file, "is not a zip archive");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(reads_what_it_wrote), TEST(refuses_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
