/* Named figures, each with one value a round, printed in the order of their first mention. */
#ifndef BENCH_TABLES_REPORT_H
#define BENCH_TABLES_REPORT_H

#include "bench/tables/step.h"

/* Which side of `bound` the median should be on. */
struct target {
    enum { UNBOUNDED, BOUNDED_ABOVE, BOUNDED_BELOW } side;
    double bound;
};

#define NO_TARGET ((struct target){UNBOUNDED, 0})
#define AT_MOST(bound) ((struct target){BOUNDED_ABOVE, (bound)})
#define AT_LEAST(bound) ((struct target){BOUNDED_BELOW, (bound)})

struct figure {
    char name[80];
    struct target target;
    VEC(double) values;
};

/* All zeros is an empty one. */
typedef VEC(struct figure) report;

__attribute__((format(printf, 4, 5))) void report_add(report *figures, double value,
                                                      struct target target, const char *name, ...);

/* Prints each figure's median, least and greatest values and verdict, and empties the report. */
void report_print(report *figures);

#endif
