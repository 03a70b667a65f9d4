/* The whole program as a function, so that a fuzzer can call it again and again. */
#ifndef LAB_CLI_VERBS_H
#define LAB_CLI_VERBS_H

/* Returns the exit status. `argv` ends with NULL; it is reordered, and its words are cut up. */
int run_command_line(int argc, char **argv);

#endif
