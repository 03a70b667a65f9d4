lab_sources += files(
  'diff.c',
  'diff_rank.c',
  'diff_report.c',
  'dominators.c',
  'folded.c',
  'heap_graph.c',
  'live.c',
  'live_report.c',
  'pprof.c',
  'report_parts.c',
  'verbs.c',
  'why.c',
  'why_holders.c',
  'why_paths.c',
  'why_report.c',
)

lab_sources += custom_target(
  input: 'pprof.proto',
  output: ['pprof.pb-c.c', 'pprof.pb-c.h'],
  command: [find_program('protoc-c'), '-I@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)
