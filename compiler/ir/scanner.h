/* The words, numbers, types and tensors of the text form. */
#ifndef TINE_IR_SCANNER_H
#define TINE_IR_SCANNER_H

#include "base/tensor.h"

typedef struct {
    Context *cx;
    const char *at;
} Scanner;

bool is_word_part(char c);
char peek_character(Scanner *scanner);
bool at_line_end(Scanner *scanner);
_Noreturn void fail_expecting(Scanner *scanner, const char *expected);
bool accept_character(Scanner *scanner, char c);
void expect_character(Scanner *scanner, char c);

/* A name or a number. */
const char *scan_word(Scanner *scanner, const char *expected);

/* Drives a loop over a list whose opening bracket has been read. */
bool has_list_item(Scanner *scanner, int64_t index, char closing);

bool is_number_word(const char *word);
float scan_float(Scanner *scanner);
int64_t scan_integer(Scanner *scanner, DType dtype);
bool scan_bool(Scanner *scanner);
Shape scan_list(Scanner *scanner);
DType scan_dtype(Scanner *scanner);

/* "i16(0.001,0)"; int8 needs no name */
Encoding scan_encoding(Scanner *scanner);

/* ": f32[1,4]" */
Type scan_type(Scanner *scanner);

/* Sets the elements from `first` up to `end`. */
void fill_with_number(Context *cx, Tensor *tensor, int64_t first, int64_t end, const char *word);

/* ": f32[1,4] = zeros" */
Tensor scan_tensor(Scanner *scanner);

#endif
