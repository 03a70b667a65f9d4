/* The reader and the printer. Each level of nesting takes a local, so a full stack ends the
 * recursion long before C's own stack runs out. */
#include "lisp.h"

#include <inttypes.h>
#include <string.h>

#define SPACE " \t\r\n"

const char *lisp_skip_space(const char *text)
{
    for (text += strspn(text, SPACE); *text == ';'; text += strspn(text, SPACE))
        text += strcspn(text, "\n");
    return text;
}

static hl_ref read_atom(struct lisp *lisp, const char **text)
{
    const char *start = *text;
    size_t length = strcspn(start, SPACE "()';");
    if (length == 0)
        lisp_fail(lisp, *start ? "a parenthesis closes nothing" : "the text ends too soon");
    *text += length;
    char *end;
    intmax_t number = strtoimax(start, &end, 10);
    if (end != *text)
        return lisp_intern(lisp, start, length);
    if (number < HL_IMMEDIATE_MIN || number > HL_IMMEDIATE_MAX)
        lisp_fail(lisp, "the number is too large");
    return hl_immediate((intptr_t)number);
}

/* NOLINTBEGIN(misc-no-recursion): see the top of the file */

/* The list grows at its end, behind a dummy pair. A collection may make that end old, and the
 * barrier in hl_store is what then keeps the young pair after it alive. */
static hl_ref read_list(struct lisp *lisp, const char **text)
{
    hl_ref *dummy = lisp_hold(lisp, lisp_cons(lisp, NULL, NULL)), *last = lisp_hold(lisp, *dummy);
    for (*text = lisp_skip_space(*text + 1); **text != ')';) {
        hl_ref added = lisp_cons(lisp, lisp_read(lisp, text), NULL);
        hl_store(lisp->thread, *last, CDR, added);
        *last = added;
    }
    ++*text;
    return hl_load(hl_pop(lisp->thread, dummy), CDR);
}

static hl_ref read_quotation(struct lisp *lisp, const char **text)
{
    hl_ref *quote = lisp_hold(lisp, lisp_intern(lisp, "quote", strlen("quote")));
    *text = lisp_skip_space(*text + 1);
    hl_ref operands = lisp_cons(lisp, lisp_read(lisp, text), NULL);
    return lisp_cons(lisp, hl_pop(lisp->thread, quote), operands);
}

hl_ref lisp_read(struct lisp *lisp, const char **text)
{
    hl_ref value = **text == '('    ? read_list(lisp, text)
                   : **text == '\'' ? read_quotation(lisp, text)
                                    : read_atom(lisp, text);
    *text = lisp_skip_space(*text);
    return value;
}

static void print_list(struct lisp *lisp, hl_ref list, FILE *out)
{
    hl_ref *rest = lisp_hold(lisp, list);
    fputc('(', out);
    while (*rest && hl_type_of(lisp->vm, *rest) == lisp->pair) {
        lisp_print(lisp, hl_load(*rest, CAR), out);
        *rest = hl_load(*rest, CDR);
        fputs(*rest ? " " : "", out);
    }
    if (*rest) {
        fputs(". ", out);
        lisp_print(lisp, *rest, out);
    }
    fputc(')', out);
    hl_pop(lisp->thread, rest);
}

void lisp_print(struct lisp *lisp, hl_ref value, FILE *out)
{
    const hl_type *type = hl_type_of(lisp->vm, value);
    if (hl_is_immediate(value))
        fprintf(out, "%" PRIdPTR, hl_immediate_value(value));
    else if (!value || type == lisp->pair)
        print_list(lisp, value, out);
    else if (type == lisp->symbol)
        fputs(((const struct symbol *)hl_payload(lisp->vm, value))->name, out);
    else
        fprintf(out, "<%s>", hl_type_name(type));
}

/* NOLINTEND(misc-no-recursion) */
