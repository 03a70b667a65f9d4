/* The functions that are written in C. None is a method of its own, so a profiler charges what they
 * allocate to the Lisp function that called them. */
#include "lisp.h"

static hl_ref first(struct lisp *lisp, hl_ref *arguments)
{
    return lisp_car(lisp, *arguments);
}

static hl_ref second(struct lisp *lisp, hl_ref *arguments)
{
    return lisp_car(lisp, lisp_cdr(lisp, *arguments));
}

static intptr_t number(struct lisp *lisp, hl_ref value)
{
    if (!hl_is_immediate(value))
        lisp_fail(lisp, "expected a number");
    return hl_immediate_value(value);
}

static hl_ref truth(bool holds)
{
    return holds ? hl_immediate(1) : NULL;
}

/* An immediate has one bit to spare, so neither of these overflows in C. */
static hl_ref add(struct lisp *lisp, hl_ref *arguments)
{
    return hl_immediate(number(lisp, first(lisp, arguments)) +
                        number(lisp, second(lisp, arguments)));
}

static hl_ref subtract(struct lisp *lisp, hl_ref *arguments)
{
    return hl_immediate(number(lisp, first(lisp, arguments)) -
                        number(lisp, second(lisp, arguments)));
}

static hl_ref is_less(struct lisp *lisp, hl_ref *arguments)
{
    return truth(number(lisp, first(lisp, arguments)) < number(lisp, second(lisp, arguments)));
}

static hl_ref is_same(struct lisp *lisp, hl_ref *arguments)
{
    return truth(first(lisp, arguments) == second(lisp, arguments));
}

static hl_ref cons(struct lisp *lisp, hl_ref *arguments)
{
    return lisp_cons(lisp, first(lisp, arguments), second(lisp, arguments));
}

static hl_ref car(struct lisp *lisp, hl_ref *arguments)
{
    return lisp_car(lisp, first(lisp, arguments));
}

static hl_ref cdr(struct lisp *lisp, hl_ref *arguments)
{
    return lisp_cdr(lisp, first(lisp, arguments));
}

static hl_ref collect(struct lisp *lisp, hl_ref *arguments)
{
    (void)arguments;
    lisp_check(lisp, hl_collect(lisp->thread, HL_GEN2, 0));
    return NULL;
}

bool lisp_add_standard_primitives(struct lisp *lisp)
{
    return lisp_add_primitive(lisp, "+", add) && lisp_add_primitive(lisp, "-", subtract) &&
           lisp_add_primitive(lisp, "<", is_less) && lisp_add_primitive(lisp, "=", is_same) &&
           lisp_add_primitive(lisp, "cons", cons) && lisp_add_primitive(lisp, "car", car) &&
           lisp_add_primitive(lisp, "cdr", cdr) && lisp_add_primitive(lisp, "collect", collect);
}
