lab_sources += files(
  'answers.c',
  'course.c',
  'marks_report.c',
  'verb_learn.c',
  'verb_mark.c',
)
