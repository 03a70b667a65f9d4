lab_sources += files(
  'agent_environment.c',
  'attach.c',
  'attach_clr.c',
  'attach_jvm.c',
  'attach_session.c',
  'verb_export.c',
  'group_signals.c',
  'launch.c',
  'record_outcome.c',
  'verb_record.c',
  'verb_snapshot.c',
)
