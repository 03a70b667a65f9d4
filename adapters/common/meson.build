agent_common = static_library(
  'heaplab-agent-common',
  files(
    'agent.c',
    'control.c',
    'destination.c',
    'journal.c',
    'options.c',
    'process.c',
    'recycler.c',
    'replacing.c',
    'stop_request.c',
    'timer.c',
    'verifier.c',
  ),
  dependencies: trace_dep,
)
agent_common_dep = declare_dependency(link_with: agent_common, dependencies: trace_dep)
