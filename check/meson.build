toy_sources += files(
  'plan.c',
)
