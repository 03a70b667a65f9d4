#ifndef LAB_OUTPUT_COMPRESSED_H
#define LAB_OUTPUT_COMPRESSED_H

#include <stdio.h>

/* A stream that writes one zstd frame to `out`. Closing it ends the frame, and leaves `out` open.
 * NULL when memory runs out. */
FILE *open_compressed(FILE *out);

#endif
