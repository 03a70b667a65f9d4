shared_module(
  'empty-clr-agent',
  'empty_clr_agent.c',
  com_server_source,
  include_directories: includes,
)
executable('replay', 'replay.c', dependencies: [trace_dep, jemalloc])
subdir('tables')
subdir('collector')
executable('refereed', 'refereed.c', dependencies: [lab_dep, jemalloc])
