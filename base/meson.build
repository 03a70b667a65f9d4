core_sources += files(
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
)
