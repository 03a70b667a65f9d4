trace_needs = [core_dep, dependency('libzstd'), dependency('libxxhash')]
trace = static_library(
  'heaplab-trace',
  files(
    'blocks.c',
    'decode.c',
    'format.c',
    'reader.c',
    'recorder.c',
    'recorder_allocations.c',
    'recorder_census.c',
    'recorder_clr.c',
    'recorder_jvmti.c',
    'recording.c',
    'sink.c',
    'type_tallies.c',
  ),
  dependencies: trace_needs,
)
trace_dep = declare_dependency(link_with: trace, dependencies: trace_needs)
