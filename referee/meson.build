toy_sources += files(
  'held.c',
  'model.c',
  'player.c',
  'referee.c',
  'signature.c',
  'survey.c',
)
