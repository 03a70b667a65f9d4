toy_sources += files(
  'case.c',
  'held.c',
  'model.c',
  'player.c',
  'referee.c',
  'shrink.c',
  'signature.c',
  'survey.c',
)
