# These need Lua.
scenario_sources = files(
  'background.c',
  'lesson.c',
  'objects.c',
  'order.c',
  'preamble.c',
  'questions.c',
  'roots.c',
  'run.c',
  'sandbox.c',
  'threads.c',
  'values.c',
  'watches.c',
)
