lab_sources += files(
  'advice.c',
  'delays.c',
  'events.c',
  'gcstats.c',
  'logged.c',
  'report_tables.c',
  'report_text.c',
  'requests.c',
  'verb_gcstats.c',
)
