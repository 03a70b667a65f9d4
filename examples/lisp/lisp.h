/* A small Lisp on heaplab's VM. The empty list is NULL, which is also false, and a number is an
 * immediate. Pairs, symbols and functions are objects. Each global variable is a static, and each
 * function is a method, so a profiler knows them by their Lisp names.
 *
 * Whatever allocates may move every object. So a function that needs a value after such a call puts
 * it in a local first, with lisp_hold, and reads it back from there. */
#ifndef LISP_H
#define LISP_H

#include <heaplab/vm.h>
#include <setjmp.h>
#include <stdio.h>

struct lisp {
    hl_vm *vm;
    hl_thread *thread;
    hl_type *pair, *symbol, *closure, *primitive;
    hl_method *top_level, *anonymous;
    hl_handle symbols; /* a list of them all */
    jmp_buf failed;
    char error[256];
};

/* The Lisp lasts as long as the VM, and needs no freeing. False if that fails; `error` says why. */
bool lisp_open(struct lisp *lisp, hl_vm *vm);

/* Evaluates each expression, and prints the value of the last. After a failure, `error` says what
 * went wrong, and the Lisp can be used again. */
bool lisp_run(struct lisp *lisp, const char *source, FILE *out);

/* ---- For writing primitives ---- */

/* `arguments` is a local that holds a list. */
typedef hl_ref lisp_primitive(struct lisp *lisp, hl_ref *arguments);
bool lisp_add_primitive(struct lisp *lisp, const char *name, lisp_primitive *function);

/* Ends the run. */
_Noreturn void lisp_fail(struct lisp *lisp, const char *format, ...);
/* Fails unless the status is HL_OK. */
void lisp_check(struct lisp *lisp, hl_status status);

/* A new local. Drop it, and all that came after it, with hl_pop. */
hl_ref *lisp_hold(struct lisp *lisp, hl_ref value);

/* These two allocate. */
hl_ref lisp_cons(struct lisp *lisp, hl_ref first, hl_ref rest);
hl_ref lisp_intern(struct lisp *lisp, const char *name, size_t length);

/* These two fail if the value is not a pair. */
hl_ref lisp_car(struct lisp *lisp, hl_ref pair);
hl_ref lisp_cdr(struct lisp *lisp, hl_ref pair);

/* ---- What the interpreter's files share ---- */

enum { CAR, CDR };

typedef hl_ref special_form(struct lisp *lisp, hl_ref *operands, hl_ref *environment);

/* A symbol's payload. */
struct symbol {
    hl_handle global; /* its bits are 0 until the variable is defined */
    special_form *form;
    char name[];
};

/* Reads one expression, and moves `text` past it and the white space after it. */
hl_ref lisp_read(struct lisp *lisp, const char **text);
const char *lisp_skip_space(const char *text);
void lisp_print(struct lisp *lisp, hl_ref value, FILE *out);

bool lisp_add_standard_primitives(struct lisp *lisp);

#endif
