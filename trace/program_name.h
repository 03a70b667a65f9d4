/* What a recording says of the program that it was taken from. A command line may hold passwords,
 * so only the words that name the program are kept, unless the user asks for the rest. */
#ifndef TRACE_PROGRAM_NAME_H
#define TRACE_PROGRAM_NAME_H

/* Cuts a command line, whose words are separated by spaces, down to the name of its executable and
 * of the assembly or jar that this runs: "dotnet Shop.dll", or "java shop.jar". */
void keep_program_name(char *command_line);

#endif
