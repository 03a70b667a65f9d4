/* All of heaplab's public headers, for C17 and C++11 or later. docs/guides/embedding.md says which
 * is for what. */
#ifndef HEAPLAB_HEAPLAB_H
#define HEAPLAB_HEAPLAB_H

#include <heaplab/allocator.h>
#include <heaplab/check.h>
#include <heaplab/clr.h>
#include <heaplab/jvmti.h>
#include <heaplab/plugin.h>
#include <heaplab/profiler.h>
#include <heaplab/query.h>
#include <heaplab/record.h>
#include <heaplab/setting.h>
#include <heaplab/status.h>
#include <heaplab/strategies.h>
#include <heaplab/strategy.h>
#include <heaplab/table.h>
#include <heaplab/verdict.h>
#include <heaplab/vm.h>

#endif
