#ifndef LAB_COMPARE_ACCURACY_REPORT_H
#define LAB_COMPARE_ACCURACY_REPORT_H

#include "lab/compare/accuracy.h"
#include "lab/output/columns.h"

hl_status print_accuracy(const struct outcome *outcome, FILE *out);
void describe_accuracy(struct row row, const struct accuracy *accuracy);
/* Only the figures for all objects together. They are unknown if `accuracy` is NULL. */
void describe_total_accuracy(struct row row, const struct accuracy *accuracy);
/* For the page. */
void describe_accuracy_table(struct row result);

#endif
