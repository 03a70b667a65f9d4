/* Type names as people shorten them. */
#ifndef LAB_OUTPUT_TYPE_NAMES_H
#define LAB_OUTPUT_TYPE_NAMES_H

/* Keeps the last `parts` of every dotted name inside it: with 1, "A.List<B.C>.Node" becomes
 * "List<C>.Node". Free it. NULL when memory runs out. */
char *without_namespaces(const char *name, unsigned parts);

#endif
