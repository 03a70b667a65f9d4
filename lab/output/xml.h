/* Users' text inside XML. */
#ifndef LAB_OUTPUT_XML_H
#define LAB_OUTPUT_XML_H

#include <stdio.h>

/* Prints the markup as it is, and then the text, escaped for an element or an attribute in double
 * quotes. Control characters other than newlines, and bytes that are not UTF-8, become '?'. A NULL
 * text is empty. */
void print_xml(FILE *out, const char *markup, const char *text);

#endif
