lab_sources += files(
  'verb_list.c',
)
