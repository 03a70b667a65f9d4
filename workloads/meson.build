# These need only the library, so the tests build them for machines that the program does not run on.
built_in_workloads = files(
  'gcperfsim.c',
  'induced.c',
  'leak.c',
  'random_graph.c',
  'sampler_traps.c',
  'server.c',
  'source.c',
  'survival.c',
  'trees.c',
)
if not have_program
  subdir_done()
endif

workload_deps = [toy_dep, dependency('libzstd'), cc.find_library('csv', has_headers: 'csv.h')]
workload_sources = built_in_workloads + files(
  'event_log.c',
  'garcosim.c',
  'lesson.c',
  'lifetimes.c',
  'lifetimes_reader.c',
  'scenario/language.c',
  'scenario/write.c',
  'text_file.c',
)

lua = dependency('lua5.4', 'lua-5.4', 'lua54', 'lua', version: ['>= 5.4', '< 5.5'], required: get_option('lua'))
if lua.found()
  workload_deps += lua
  subdir('scenario')
  workload_sources += scenario_sources
endif
# Always a target, so that the static analyser is told how to compile it.
without_lua = static_library('without-lua', 'scenario/without_lua.c', dependencies: toy_dep, build_by_default: false)

workloads = static_library(
  'heaplab-workloads',
  workload_sources,
  objects: lua.found() ? [] : without_lua.extract_all_objects(recursive: false),
  dependencies: workload_deps,
)
workloads_dep = declare_dependency(link_with: workloads, dependencies: workload_deps)
