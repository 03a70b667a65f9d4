/* All of heaplab's public headers, for C17 and C++11 or later.
 *
 * To embed the VM (see docs/guides/embedding.md):
 *
 *     vm.h          the VM: types, threads, objects, handles and collections
 *     strategies.h  the built-in strategies, to attach to a VM
 *     profiler.h    what an attached strategy knows, and what it has cost
 *     verdict.h     whether the referee found an attached strategy right or wrong
 *     record.h      writing a recording; link heaplab-record in place of heaplab
 *
 * To write and check a profiler (see docs/guides/profilers.md):
 *
 *     strategy.h    what a strategy must supply, and what it is given
 *     clr.h         the callbacks and functions that are modelled on .NET's
 *     jvmti.h       the callbacks and functions that are modelled on Java's
 *     plugin.h      exporting a strategy from a shared library
 *     check.h       `heaplab check` as a function, for unit tests
 *     query.h       letting heaplab check the answers of a real JVMTI agent or .NET profiler
 *     table.h       the side table alone, for use in any profiler
 *
 * The others share these:
 *
 *     status.h      statuses, error messages and the version
 *     allocator.h   supplying the memory that the library uses
 *     setting.h     declaring a KEY=VALUE setting
 */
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
