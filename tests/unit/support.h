/* What every unit test needs: cmocka, a fresh context, and a way to expect a failure. */
#ifndef TINE_TESTS_SUPPORT_H
#define TINE_TESTS_SUPPORT_H

#include "base/context.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A test is `static void name(Context *cx)`. It fails if Tine's `fail` escapes it. */
typedef void Test(Context *cx);
#define TEST(function) \
    { #function, run_in_context, create_context, destroy_context, (void *)(function) }

/* Asserts that `work` fails with a message that contains `fragment`. */
void assert_fails(Context *cx, Test *work, const char *fragment);

void run_in_context(void **state);
int create_context(void **state);
int destroy_context(void **state);

#undef fail /* cmocka's macro would hide Tine's function */

#endif
