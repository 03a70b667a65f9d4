lab_sources += files(
  'columns.c',
  'compressed.c',
  'html.c',
  'json.c',
  'long_names.c',
  'table.c',
  'type_names.c',
)
