lab_sources += files(
  'binaries.c',
  'command.c',
  'options.c',
  'output.c',
  'parse.c',
  'progress.c',
  'say.c',
  'strategy_choice.c',
)
