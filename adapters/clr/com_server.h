/* The COM objects that a profiler library hands to the runtime: a class factory, and the callback
 * object that it makes. Both last as long as the process, so neither counts references. */
#ifndef ADAPTERS_CLR_COM_SERVER_H
#define ADAPTERS_CLR_COM_SERVER_H

#include "runtimes/com.h"

struct com_server {
    struct com callbacks; /* first, so that a callback's `self` is the server */
    struct com factory;
    com_method *table[COM_CALLBACK_SLOTS];
};

/* Answers DllGetClassObject, for any class id. A NULL callback leaves the runtime to do what it
 * would do with no profiler. */
hresult com_serve(struct com_server *server, com_method *const callbacks[COM_CALLBACK_SLOTS],
                  const struct guid *iid, struct com **out);

/* From Initialize's argument. NULL if the runtime is too old to have ICorProfilerInfo14. */
struct com *com_profiler_info(struct com *unknown);

#endif
