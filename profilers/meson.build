core_sources += files(
  'header_tag.c',
  'none.c',
  'range_log.c',
  'registry.c',
  'sampled/estimator.c',
  'sampled/on_clr.c',
  'sampled/on_jvmti.c',
  'side_table/merge.c',
  'side_table/nursery.c',
  'side_table/side_table.c',
)
