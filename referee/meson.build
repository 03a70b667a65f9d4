toy_sources += files(
  'case.c',
  'held.c',
  'model.c',
  'places.c',
  'player.c',
  'referee.c',
  'requests.c',
  'shrink.c',
  'signature.c',
  'survey.c',
  'tenuring.c',
)
