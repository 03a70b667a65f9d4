toy_sources += files(
  'attempt.c',
  'check.c',
  'evidence.c',
  'finding.c',
  'investigation.c',
  'narrate_events.c',
  'narrator.c',
  'plan.c',
  'session.c',
  'steps.c',
  'wording.c',
)
