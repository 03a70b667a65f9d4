program = executable(
  'test_against_referee',
  ['test_against_referee.c', 'truth.c'],
  dependencies: [test_support, lab_dep],
)
test('lab/analysis/against_referee', program, kwargs: tap)
test('lab/analysis/against_referee_long', program, args: '20', suite: 'long', kwargs: tap)

program = executable('test_graphs', 'test_graphs.c', dependencies: [test_support, lab_dep])
test('lab/analysis/graphs', program, kwargs: tap)
test('lab/analysis/graphs_long', program, args: 'full', suite: 'long', kwargs: tap)
