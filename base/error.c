#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *hl_status_text(hl_status status)
{
    static const char *const texts[] = {
        [HL_OK] = "ok",
        [HL_NO_MEMORY] = "out of memory",
        [HL_HEAP_FULL] = "the heap is full",
        [HL_INVALID] = "invalid argument",
        [HL_LIMIT] = "a limit was exceeded",
        [HL_FORBIDDEN] = "not allowed at this moment",
        [HL_NOT_ENABLED] = "the flag or capability was not asked for",
        [HL_UNSUPPORTED] = "not supported by this runtime",
        [HL_NOT_FOUND] = "not found",
        [HL_UNHANDLED] = "unhandled exception",
        [HL_CORRUPT] = "the heap is corrupt",
        [HL_IO] = "input or output failed",
        [HL_UNMET] = "an expectation did not hold",
    };
    return (size_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

void error_set(struct hl_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_append(struct hl_error *error, const char *format, ...)
{
    if (!error)
        return;
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void error_prefix(struct hl_error *error, const char *format, ...)
{
    if (!error)
        return;
    struct hl_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error_append(error, "%s", cause.message);
}
