core_sources += files(
  'answers.c',
  'clr_events.c',
  'clr_guards.c',
  'hub.c',
  'judge.c',
  'jvmti_events.c',
  'jvmti_guards.c',
)
