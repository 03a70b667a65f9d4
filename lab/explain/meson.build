lab_sources += files(
  'callbacks.c',
  'explain.c',
  'graph_scene.c',
  'heap_scene.c',
  'lives.c',
  'opinions.c',
  'report.c',
  'report_heap.c',
  'report_parts.c',
  'report_profilers.c',
  'subjects.c',
  'verb_explain.c',
)
