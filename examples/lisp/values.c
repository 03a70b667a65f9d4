/* Making and reading values. This file shows the whole discipline of roots and barriers. */
#include "lisp.h"

#include <stdarg.h>
#include <string.h>

void lisp_fail(struct lisp *lisp, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(lisp->error, sizeof lisp->error, format, arguments);
    va_end(arguments);
    longjmp(lisp->failed, 1);
}

void lisp_check(struct lisp *lisp, hl_status status)
{
    if (status != HL_OK)
        lisp_fail(lisp, "%s", hl_status_text(status));
}

hl_ref *lisp_hold(struct lisp *lisp, hl_ref value)
{
    hl_ref *local = hl_push(lisp->thread, value);
    if (!local)
        lisp_fail(lisp, "the stack is full");
    return local;
}

/* hl_new may collect, and then the two parameters are stale. The locals are kept up to date. */
hl_ref lisp_cons(struct lisp *lisp, hl_ref first, hl_ref rest)
{
    hl_ref *held_first = lisp_hold(lisp, first), *held_rest = lisp_hold(lisp, rest), pair = NULL;
    lisp_check(lisp, hl_new(lisp->thread, lisp->pair, &pair));
    hl_store(lisp->thread, pair, CAR, *held_first);
    hl_store(lisp->thread, pair, CDR, *held_rest);
    hl_pop(lisp->thread, held_first);
    return pair;
}

hl_ref lisp_car(struct lisp *lisp, hl_ref pair)
{
    if (hl_type_of(lisp->vm, pair) != lisp->pair)
        lisp_fail(lisp, "expected a pair");
    return hl_load(pair, CAR);
}

hl_ref lisp_cdr(struct lisp *lisp, hl_ref pair)
{
    lisp_car(lisp, pair);
    return hl_load(pair, CDR);
}

/* `name` must not lie in the heap, where it could move. */
hl_ref lisp_intern(struct lisp *lisp, const char *name, size_t length)
{
    for (hl_ref each = hl_handle_get(lisp->vm, lisp->symbols); each; each = hl_load(each, CDR)) {
        const struct symbol *known = hl_payload(lisp->vm, hl_load(each, CAR));
        if (strncmp(known->name, name, length) == 0 && known->name[length] == '\0')
            return hl_load(each, CAR);
    }
    enum { HEADER_SIZE = 8 };
    uint64_t size = HEADER_SIZE + sizeof(struct symbol) + length + 1;
    hl_ref symbol = NULL;
    lisp_check(lisp, hl_new_sized(lisp->thread, lisp->symbol, size, 0, &symbol));
    memcpy(((struct symbol *)hl_payload(lisp->vm, symbol))->name, name, length);
    hl_ref symbols = lisp_cons(lisp, symbol, hl_handle_get(lisp->vm, lisp->symbols));
    hl_handle_set(lisp->vm, lisp->symbols, symbols);
    return hl_load(symbols, CAR); /* `symbol` is stale by now */
}
