lab_sources += files(
  'advice.c',
  'gcstats.c',
  'report_tables.c',
  'report_text.c',
  'verb_gcstats.c',
)
