/* In CSV, text that a spreadsheet would run gets a leading apostrophe. Text that already looks
 * guarded gets one more, so that a reader can always take exactly one off. */
#ifndef BASE_FORMULA_GUARD_H
#define BASE_FORMULA_GUARD_H

#include <stdbool.h>
#include <string.h>

static inline bool needs_formula_guard(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

#endif
