program = executable(
  'test_against_referee',
  ['test_against_referee.c', 'truth.c'],
  dependencies: [test_support, lab_dep],
)
test('lab/heap/against_referee', program, kwargs: tap)
test('lab/heap/against_referee_long', program, args: '20', suite: 'long', kwargs: tap)

program = executable('test_graphs', 'test_graphs.c', dependencies: [test_support, lab_dep])
test('lab/heap/graphs', program, kwargs: tap)
test('lab/heap/graphs_long', program, args: 'full', suite: 'long', kwargs: tap)

program = executable('test_bad_graphs', 'test_bad_graphs.c', dependencies: [test_support, lab_dep])
test('lab/heap/bad_graphs', program, kwargs: tap)

program = executable('test_delays', 'test_delays.c', dependencies: [test_support, lab_dep])
test('lab/heap/delays', program, kwargs: tap)

test('lab/heap/questions', python, args: files('test_questions.py'), kwargs: tap)
foreach name : ['pprof', 'real_programs']
  test('lab/heap/' + name, python, args: files('test_@0@.py'.format(name)), suite: 'release', kwargs: tap)
endforeach
test('lab/heap/large_heaps', python, args: files('test_large_heaps.py'), suite: 'long', kwargs: tap)
