lab_sources += files(
  'binaries.c',
  'command.c',
  'loading.c',
  'options.c',
  'output.c',
  'progress.c',
  'say.c',
  'strategy_choice.c',
)
