core_sources += files(
  'answers.c',
  'callback_counts.c',
  'clr_guards.c',
  'conduct.c',
  'events.c',
  'hub.c',
  'judge.c',
  'jvmti_guards.c',
  'loans.c',
  'plugin.c',
  'refusals.c',
  'tap.c',
)
