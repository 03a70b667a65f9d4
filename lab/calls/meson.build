lab_sources += files(
  'call_walk.c',
  'calls.c',
  'report.c',
  'verb_calls.c',
)
