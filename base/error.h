#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <assert.h>
#include <heaplab/status.h>

/* For our own mistakes only. Bad input and a full heap are statuses. */
#define ASSERT(condition, sentence) assert((condition) && (sentence))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns from the calling function unless the call gives HL_OK. */
#define TRY(call)                  \
    do {                           \
        hl_status tried_ = (call); \
        if (tried_ != HL_OK)       \
            return tried_;         \
    } while (0)

void error_set(struct hl_error *error, const char *format, ...) PRINTF_LIKE(2);
void error_append(struct hl_error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts the place, such as "file:12: ", before the message that is already there. */
void error_prefix(struct hl_error *error, const char *format, ...) PRINTF_LIKE(2);

/* Fills the message and has the status as its value. */
#define FAIL(error, status, ...) (error_set((error), __VA_ARGS__), (status))

/* Passes a status on, and makes its standard words the message if it is a failure. */
static inline hl_status error_from_status(struct hl_error *error, hl_status status)
{
    if (status != HL_OK)
        error_set(error, "%s", hl_status_text(status));
    return status;
}

#endif
