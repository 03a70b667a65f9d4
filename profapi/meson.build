core_sources += files(
  'answers.c',
  'clr_events.c',
  'clr_guards.c',
  'conduct.c',
  'hub.c',
  'judge.c',
  'judge_list.c',
  'jvmti_events.c',
  'jvmti_guards.c',
  'loans.c',
  'plugin.c',
  'refusals.c',
)
