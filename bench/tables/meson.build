contest = static_library('contest', 'contestant.c', 'report.c', dependencies: trace_dep)

abseil_hash = []
if add_languages('cpp', native: false, required: get_option('abseil'))
  abseil = dependency('absl_flat_hash_map', required: get_option('abseil'))
  if abseil.found()
    abseil_hash = declare_dependency(
      sources: files('abseil_hash.c', 'abseil_map.cc'),
      compile_args: '-DABSEIL_VERSION="@0@"'.format(abseil.version()),
      dependencies: abseil,
    )
  endif
endif

executable(
  'synthetic',
  'model_heap.c',
  'race.c',
  'synthetic.c',
  link_with: contest,
  dependencies: [lab_dep, abseil_hash, jemalloc],
)
executable('recorded', 'recorded.c', link_with: contest, dependencies: [trace_dep, jemalloc])
