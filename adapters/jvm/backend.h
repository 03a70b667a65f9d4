#ifndef ADAPTERS_JVM_BACKEND_H
#define ADAPTERS_JVM_BACKEND_H

#include "profapi/hub.h"

/* The JVMTI surface's functions, answered by HotSpot. */
extern const struct hub_backend jvm_backend;

#endif
