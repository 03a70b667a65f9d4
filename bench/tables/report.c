#include "bench/tables/report.h"

#include <stdarg.h>

void report_add(report *figures, double value, struct target target, const char *name, ...)
{
    struct figure fresh = {.target = target};
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(fresh.name, sizeof fresh.name, name, arguments);
    va_end(arguments);
    size_t at = 0;
    while (at < figures->count && strcmp(figures->items[at].name, fresh.name) != 0)
        at++;
    if (at == figures->count)
        APPEND(figures, fresh);
    APPEND(&figures->items[at].values, value);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_figure(struct figure *figure)
{
    double *values = figure->values.items;
    size_t count = figure->values.count;
    qsort(values, count, sizeof *values, ascending);
    double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    printf("  %-58s %7.2f %7.2f %7.2f", figure->name, median, values[0], values[count - 1]);
    struct target target = figure->target;
    if (target.side == BOUNDED_ABOVE)
        printf("  at most %g: %s", target.bound, median <= target.bound ? "met" : "missed");
    if (target.side == BOUNDED_BELOW)
        printf("  at least %g: %s", target.bound, median >= target.bound ? "met" : "missed");
    putchar('\n');
}

void report_print(report *figures)
{
    printf("  %-58s %7s %7s %7s  %s\n", "", "median", "least", "most", "target");
    for (size_t i = 0; i < figures->count; i++) {
        print_figure(&figures->items[i]);
        vec_free(&system_allocator, &figures->items[i].values);
    }
    vec_free(&system_allocator, figures);
    fflush(stdout);
}
