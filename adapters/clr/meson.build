com_server_source = files('com_server.c')

clr_agent = static_library(
  'heaplab-clr-agent',
  com_server_source,
  files(
    'agent/agent.c',
    'agent/allocations.c',
    'agent/backend.c',
    'agent/callbacks.c',
    'agent/calls.c',
    'agent/census.c',
    'agent/collections.c',
    'agent/event_pipe.c',
    'agent/exit.c',
    'agent/frames.c',
    'agent/handlers.c',
    'agent/heap_history.c',
    'agent/heap_walk.c',
    'agent/names.c',
    'agent/program_start.c',
    'agent/stacks.c',
    'agent/subscriptions.c',
    'agent/witness.c',
  ),
  dependencies: agent_common_dep,
)

# The runtime unloads its profiler at exit, while the agent's threads may still be running.
clr_agent_exports = meson.current_source_dir() / 'agent/exports.map'
clr_agent_linking = {
  'link_whole': clr_agent,
  'dependencies': agent_common_dep,
  'link_depends': clr_agent_exports,
}
clr_agent_link_args = ['-Wl,-z,nodelete', '-Wl,--version-script=' + clr_agent_exports]

host_sources += files(
  'host/answers.c',
  'host/attach.c',
  'host/catalog.c',
  'host/catalog_views.c',
  'host/classes.c',
  'host/collection.c',
  'host/enumerator.c',
  'host/event_pipe.c',
  'host/functions.c',
  'host/gate.c',
  'host/handles.c',
  'host/heap.c',
  'host/host.c',
  'host/info.c',
  'host/metadata.c',
  'host/mirror.c',
  'host/modules.c',
  'host/objects.c',
  'host/persona.c',
  'host/program.c',
  'host/replies.c',
  'host/sessions.c',
  'host/subscriptions.c',
  'host/threads.c',
)
