lab_sources += files(
  'catalogue.c',
  'verb_list.c',
)
