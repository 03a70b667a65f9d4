trace_needs = [core_dep, dependency('libzstd'), dependency('libxxhash')]
trace = static_library(
  'heaplab-trace',
  files(
    'blocks.c',
    'contract.c',
    'contract_ranges.c',
    'decode.c',
    'derived.c',
    'format.c',
    'reader.c',
    'recorder.c',
    'recorder_allocations.c',
    'recorder_census.c',
    'recorder_clr.c',
    'recorder_jvmti.c',
    'recording.c',
    'replay.c',
    'replay_clr_events.c',
    'replay_clr_info.c',
    'replay_guests.c',
    'replay_jvmti.c',
    'sink.c',
    'type_tallies.c',
    'watch.c',
  ),
  dependencies: trace_needs,
)
trace_dep = declare_dependency(link_with: trace, dependencies: trace_needs)
