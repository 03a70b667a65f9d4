lab_sources += files(
  'agent_environment.c',
  'verb_export.c',
  'group_signals.c',
  'launch.c',
  'record_outcome.c',
  'verb_record.c',
)
