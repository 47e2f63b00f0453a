#include "suggestion.h"

#include "base/arithmetic.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 40 };

static bool are_alike(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Letters added, dropped, changed, or swapped with their neighbour. */
static int64_t slips_between(const char *a, const char *b) {
    int64_t rows = (int64_t)strlen(a), columns = (int64_t)strlen(b), slips[LONGEST + 1][LONGEST + 1] = {{0}};
    if (rows > LONGEST || columns > LONGEST) return LONGEST;
    for (int64_t i = 0; i <= rows; i++) {
        for (int64_t j = 0; j <= columns; j++) {
            slips[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            slips[i][j] = min_of(min_of(slips[i - 1][j], slips[i][j - 1]) + 1,
                                 slips[i - 1][j - 1] + !are_alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                slips[i][j] = min_of(slips[i][j], slips[i - 2][j - 2] + 1);
        }
    }
    return slips[rows][columns];
}

const char *suggestion(Context *cx, const char *word, Strings choices) {
    const char *letters = word + strspn(word, "-"), *best = NULL;
    int64_t length = (int64_t)strlen(letters), fewest = (length + 1) / 3 + 1;
    for (int i = 0; i < choices.count; i++) {
        const char *choice = choices.items[i];
        int64_t slips = slips_between(letters, choice + strspn(choice, "-"));
        if (length >= 3 && strstr(choice, letters)) slips = min_of(slips, 1);
        if (slips < fewest) best = choice, fewest = slips;
    }
    return best ? format(cx, "; did you mean %s?", best) : "";
}
