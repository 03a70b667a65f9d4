lab_sources += files(
  'columns.c',
  'compressed.c',
  'html.c',
  'json.c',
  'table.c',
  'long_names.c',
)
