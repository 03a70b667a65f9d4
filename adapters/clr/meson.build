com_server_source = files('com_server.c')

clr_agent = static_library(
  'heaplab-clr-agent',
  com_server_source,
  files(
    'agent.c',
    'allocations.c',
    'attach.c',
    'backend.c',
    'callbacks.c',
    'calls.c',
    'census.c',
    'collections.c',
    'event_pipe.c',
    'exit.c',
    'fields.c',
    'frames.c',
    'graph.c',
    'handlers.c',
    'heap_history.c',
    'heap_walk.c',
    'latency_mode.c',
    'names.c',
    'program_start.c',
    'stacks.c',
    'subscriptions.c',
    'ground_truth.c',
  ),
  dependencies: agent_common_dep,
)

# The runtime unloads its profiler at exit, while the agent's threads may still be running.
clr_agent_exports = meson.current_source_dir() / 'exports.map'
clr_agent_linking = {
  'link_whole': clr_agent,
  'dependencies': agent_common_dep,
  'link_depends': clr_agent_exports,
}
clr_agent_link_args = ['-Wl,-z,nodelete', '-Wl,--version-script=' + clr_agent_exports]
