/* What a recording says of the program that it was taken from. A command line may hold passwords,
 * so only the words that name the program are kept, unless the user asks for the rest. */
#ifndef TRACE_PROGRAM_NAME_H
#define TRACE_PROGRAM_NAME_H

/* A separator that, unlike a space, does not occur inside the words of a command line. */
enum { WORD_SEPARATOR = '\x1f' };

/* Cuts a command line down to the name of its executable and of the assembly, jar or main class
 * that this runs: "dotnet Shop.dll", or "java shop.jar". If `separator` is a space, part of an
 * option's value could pass for a main class, so none is kept. */
void keep_program_name(char *command_line, char separator);

#endif
