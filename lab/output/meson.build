lab_sources += files(
  'compressed.c',
  'html.c',
  'json.c',
  'long_names.c',
  'rows.c',
  'table.c',
  'type_names.c',
)
