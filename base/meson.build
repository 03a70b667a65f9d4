core_sources += files(
  'bulk.c',
  'error.c',
  'map.c',
  'memory.c',
  'meter.c',
  'names.c',
  'random.c',
  'sampling.c',
  'settings.c',
  'text.c',
  'vec.c',
  'watched_allocator.c',
)
