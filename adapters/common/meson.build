agent_common = static_library(
  'heaplab-agent-common',
  files('agent.c', 'journal.c', 'options.c', 'output.c', 'verifier.c'),
  dependencies: core_dep,
)
agent_common_dep = declare_dependency(link_with: agent_common, dependencies: core_dep)
