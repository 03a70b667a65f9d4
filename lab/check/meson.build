lab_sources += files(
  'attempt.c',
  'check.c',
  'crash.c',
  'narrate_events.c',
  'narrator.c',
  'plan.c',
  'repeat.c',
  'report_data.c',
  'report_text.c',
  'steps.c',
  'verb_check.c',
)
