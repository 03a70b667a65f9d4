/* The evaluator. An environment is a list of (symbol . value) pairs, innermost first. A parameter
 * of type `hl_ref *` is a local of the caller's, so it is still good after a collection. */
#include "lisp.h"

#include <string.h>

/* A closure's slots. Its payload is its method. */
enum { PARAMETERS, BODY, ENVIRONMENT, CLOSURE_SLOTS };

static hl_ref eval(struct lisp *lisp, hl_ref expression, hl_ref *environment);

/* The pointer is stale after any allocation. */
static struct symbol *as_symbol(struct lisp *lisp, hl_ref value)
{
    if (hl_type_of(lisp->vm, value) != lisp->symbol)
        lisp_fail(lisp, "expected a symbol");
    return hl_payload(lisp->vm, value);
}

/* NULL for a global variable. */
static hl_ref binding_of(hl_ref symbol, hl_ref environment)
{
    while (environment && hl_load(hl_load(environment, CAR), CAR) != symbol)
        environment = hl_load(environment, CDR);
    return environment ? hl_load(environment, CAR) : NULL;
}

static hl_handle global_of(struct lisp *lisp, hl_ref name)
{
    const struct symbol *symbol = as_symbol(lisp, name);
    if (!symbol->global.bits)
        lisp_fail(lisp, "%s is not defined", symbol->name);
    return symbol->global;
}

static void define_global(struct lisp *lisp, hl_ref name, hl_ref value)
{
    struct symbol *symbol = as_symbol(lisp, name);
    lisp_check(lisp, hl_static(lisp->vm, symbol->name, &symbol->global));
    hl_handle_set(lisp->vm, symbol->global, value);
}

/* Takes the first item off the list that a local holds. */
static hl_ref take(struct lisp *lisp, hl_ref *list)
{
    hl_ref item = lisp_car(lisp, *list);
    *list = hl_load(*list, CDR);
    return item;
}

static hl_ref new_closure(struct lisp *lisp, hl_method *method, hl_ref parameters, hl_ref *body,
                          hl_ref *environment)
{
    hl_ref *held = lisp_hold(lisp, parameters), closure = NULL;
    lisp_check(lisp, hl_new(lisp->thread, lisp->closure, &closure));
    hl_store(lisp->thread, closure, PARAMETERS, hl_pop(lisp->thread, held));
    hl_store(lisp->thread, closure, BODY, *body);
    hl_store(lisp->thread, closure, ENVIRONMENT, *environment);
    *(hl_method **)hl_payload(lisp->vm, closure) = method;
    return closure;
}

/* NOLINTBEGIN(misc-no-recursion): each level takes a local, so a full stack ends it */

/* ---- The special forms. Each may use up the local that holds its operands. ---- */

static hl_ref eval_quote(struct lisp *lisp, hl_ref *operands, hl_ref *environment)
{
    (void)environment;
    return take(lisp, operands);
}

static hl_ref eval_begin(struct lisp *lisp, hl_ref *operands, hl_ref *environment)
{
    hl_ref value = NULL;
    while (*operands)
        value = eval(lisp, take(lisp, operands), environment);
    return value;
}

static hl_ref eval_if(struct lisp *lisp, hl_ref *operands, hl_ref *environment)
{
    if (!eval(lisp, take(lisp, operands), environment))
        take(lisp, operands);
    return *operands ? eval(lisp, take(lisp, operands), environment) : NULL;
}

static hl_ref eval_while(struct lisp *lisp, hl_ref *operands, hl_ref *environment)
{
    hl_ref *rest = lisp_hold(lisp, *operands);
    for (; eval(lisp, take(lisp, rest), environment); *rest = *operands)
        eval_begin(lisp, rest, environment);
    hl_pop(lisp->thread, rest);
    return NULL;
}

static hl_ref eval_lambda(struct lisp *lisp, hl_ref *operands, hl_ref *environment)
{
    return new_closure(lisp, lisp->anonymous, take(lisp, operands), operands, environment);
}

/* (define NAME VALUE), or (define (NAME PARAMETER...) BODY...), which makes a method of that name.
 */
static hl_ref eval_define(struct lisp *lisp, hl_ref *operands, hl_ref *environment)
{
    hl_ref *name = lisp_hold(lisp, take(lisp, operands)), value;
    if (hl_type_of(lisp->vm, *name) == lisp->pair) {
        hl_ref parameters = hl_load(*name, CDR);
        hl_method *method = NULL;
        *name = hl_load(*name, CAR);
        lisp_check(lisp, hl_define_method(lisp->vm, as_symbol(lisp, *name)->name, &method));
        value = new_closure(lisp, method, parameters, operands, environment);
    } else {
        value = eval(lisp, take(lisp, operands), environment);
    }
    define_global(lisp, *name, value);
    return hl_pop(lisp->thread, name);
}

static hl_ref eval_set(struct lisp *lisp, hl_ref *operands, hl_ref *environment)
{
    hl_ref *name = lisp_hold(lisp, take(lisp, operands));
    hl_ref value = eval(lisp, take(lisp, operands), environment);
    hl_ref binding = binding_of(*name, *environment);
    if (binding)
        hl_store(lisp->thread, binding, CDR, value);
    else
        hl_handle_set(lisp->vm, global_of(lisp, *name), value);
    hl_pop(lisp->thread, name);
    return value;
}

/* ---- Calls ---- */

/* Two statements, since C could read `*value` before it evaluated the rest. */
static hl_ref eval_each(struct lisp *lisp, hl_ref *operands, hl_ref *environment)
{
    if (!*operands)
        return NULL;
    hl_ref *value = lisp_hold(lisp, eval(lisp, take(lisp, operands), environment));
    hl_ref rest = eval_each(lisp, operands, environment);
    return lisp_cons(lisp, hl_pop(lisp->thread, value), rest);
}

static hl_ref call_closure(struct lisp *lisp, hl_ref *closure, hl_ref *arguments)
{
    hl_ref *locals = NULL;
    hl_method *method = *(hl_method **)hl_payload(lisp->vm, *closure);
    if (hl_enter(lisp->thread, method, CLOSURE_SLOTS, &locals) != HL_OK)
        lisp_fail(lisp, "the stack is full");
    for (size_t slot = 0; slot < CLOSURE_SLOTS; slot++)
        locals[slot] = hl_load(*closure, slot);
    while (locals[PARAMETERS] && *arguments) {
        hl_ref binding = lisp_cons(lisp, take(lisp, &locals[PARAMETERS]), take(lisp, arguments));
        locals[ENVIRONMENT] = lisp_cons(lisp, binding, locals[ENVIRONMENT]);
    }
    if (locals[PARAMETERS] || *arguments)
        lisp_fail(lisp, "%s was given the wrong number of arguments", hl_method_name(method));
    hl_ref value = eval_begin(lisp, &locals[BODY], &locals[ENVIRONMENT]);
    hl_leave(lisp->thread);
    return value;
}

static hl_ref eval_list(struct lisp *lisp, hl_ref *list, hl_ref *environment)
{
    hl_ref head = take(lisp, list);
    if (hl_type_of(lisp->vm, head) == lisp->symbol && as_symbol(lisp, head)->form)
        return as_symbol(lisp, head)->form(lisp, list, environment);
    hl_ref *function = lisp_hold(lisp, eval(lisp, head, environment));
    *list = eval_each(lisp, list, environment);
    if (hl_type_of(lisp->vm, *function) == lisp->closure)
        return call_closure(lisp, function, list);
    if (hl_type_of(lisp->vm, *function) != lisp->primitive)
        lisp_fail(lisp, "expected a function");
    return (*(lisp_primitive **)hl_payload(lisp->vm, *function))(lisp, list);
}

static hl_ref eval(struct lisp *lisp, hl_ref expression, hl_ref *environment)
{
    const hl_type *type = hl_type_of(lisp->vm, expression);
    if (type == lisp->symbol) {
        hl_ref binding = binding_of(expression, *environment);
        return binding ? hl_load(binding, CDR)
                       : hl_handle_get(lisp->vm, global_of(lisp, expression));
    }
    if (type != lisp->pair)
        return expression;
    hl_ref *list = lisp_hold(lisp, expression), value = eval_list(lisp, list, environment);
    hl_pop(lisp->thread, list);
    return value;
}

/* NOLINTEND(misc-no-recursion) */

/* ---- The ways in. Each catches lisp_fail. ---- */

/* Leaving a method drops its locals too. */
static bool leave_all(struct lisp *lisp, bool succeeded)
{
    while (hl_leave(lisp->thread) == HL_OK)
        continue;
    return succeeded;
}

bool lisp_run(struct lisp *lisp, const char *source, FILE *out)
{
    enum { VALUE, NO_BINDINGS, LOCALS };
    if (setjmp(lisp->failed))
        return leave_all(lisp, false);
    hl_ref *locals = NULL;
    lisp_check(lisp, hl_enter(lisp->thread, lisp->top_level, LOCALS, &locals));
    for (const char *text = lisp_skip_space(source); *text;)
        locals[VALUE] = eval(lisp, lisp_read(lisp, &text), &locals[NO_BINDINGS]);
    lisp_print(lisp, locals[VALUE], out);
    return leave_all(lisp, true);
}

bool lisp_add_primitive(struct lisp *lisp, const char *name, lisp_primitive *function)
{
    if (setjmp(lisp->failed))
        return leave_all(lisp, false);
    hl_ref *primitive = NULL;
    lisp_check(lisp, hl_enter(lisp->thread, lisp->top_level, 1, &primitive));
    lisp_check(lisp, hl_new(lisp->thread, lisp->primitive, primitive));
    *(lisp_primitive **)hl_payload(lisp->vm, *primitive) = function;
    hl_ref symbol = lisp_intern(lisp, name, strlen(name));
    define_global(lisp, symbol, *primitive);
    return leave_all(lisp, true);
}

static hl_type *new_type(struct lisp *lisp, const char *name, size_t payload, uint32_t slots,
                         const char *const slot_names[])
{
    struct hl_type_spec spec = {
        .size = sizeof spec, .name = name, .slots = slots, .payload = payload};
    hl_type *type = NULL;
    lisp_check(lisp, hl_define_type(lisp->vm, &spec, &type));
    for (uint32_t slot = 0; slot < slots; slot++)
        lisp_check(lisp, hl_name_slot(lisp->vm, type, slot_names[slot]));
    return type;
}

static void add_form(struct lisp *lisp, const char *name, special_form *form)
{
    as_symbol(lisp, lisp_intern(lisp, name, strlen(name)))->form = form;
}

bool lisp_open(struct lisp *lisp, hl_vm *vm)
{
    static const char *const pair_slots[] = {"car", "cdr"};
    static const char *const closure_slots[] = {"parameters", "body", "environment"};
    *lisp = (struct lisp){.vm = vm};
    if (setjmp(lisp->failed))
        return false;
    lisp->pair = new_type(lisp, "Pair", 0, 2, pair_slots);
    lisp->symbol = new_type(lisp, "Symbol", 0, 0, NULL);
    lisp->closure = new_type(lisp, "Closure", sizeof(hl_method *), CLOSURE_SLOTS, closure_slots);
    lisp->primitive = new_type(lisp, "Primitive", sizeof(lisp_primitive *), 0, NULL);
    lisp_check(lisp, hl_define_method(vm, "(top level)", &lisp->top_level));
    lisp_check(lisp, hl_define_method(vm, "(lambda)", &lisp->anonymous));
    lisp_check(lisp, hl_static(vm, "(symbols)", &lisp->symbols));
    lisp_check(lisp, hl_thread_start(vm, &lisp->thread));
    add_form(lisp, "quote", eval_quote);
    add_form(lisp, "begin", eval_begin);
    add_form(lisp, "if", eval_if);
    add_form(lisp, "while", eval_while);
    add_form(lisp, "lambda", eval_lambda);
    add_form(lisp, "define", eval_define);
    add_form(lisp, "set!", eval_set);
    return lisp_add_standard_primitives(lisp);
}
