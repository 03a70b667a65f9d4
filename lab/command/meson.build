lab_sources += files(
  'binaries.c',
  'command.c',
  'options.c',
  'output.c',
  'parse.c',
  'remarks.c',
  'strategy_choice.c',
)
