/* What the command and the agents look at before a new file takes the name of an old one. */
#ifndef ADAPTERS_COMMON_REPLACING_H
#define ADAPTERS_COMMON_REPLACING_H

#include <stdbool.h>

/* A recording shows what a program does, so a new one is for its owner alone. */
enum { PRIVATE_MODE = 0600 };

/* True through links and other spellings too. False if either file does not exist. */
bool is_same_file(const char *path, const char *other);

/* An agent locks its recording for as long as its process lives. */
bool is_being_recorded(const char *path);

/* Gives `file` the mode, owner and group of the file at `path`, if there is one. */
void inherit_permissions(int file, const char *path);

#endif
