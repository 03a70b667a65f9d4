lab_sources += files(
  'columns.c',
  'compressed.c',
  'html.c',
  'json.c',
  'svg.c',
  'table.c',
  'long_names.c',
  'xml.c',
)

lab_sources += custom_target(
  input: 'pprof.proto',
  output: ['pprof.pb-c.c', 'pprof.pb-c.h'],
  command: [find_program('protoc-c'), '-I@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)
