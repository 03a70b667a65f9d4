managers = {
  'heaplab': ['with_heaplab.h', [], [toy_dep]],
  'jemalloc': ['with_pointers.h', [], [jemalloc]],
  'boehm': ['with_pointers.h', ['-DWITH_BOEHM'], [dependency('bdw-gc', required: false)]],
}
foreach name, manager : managers
  if manager[2][0].found()
    executable(
      'trees-' + name,
      'trees.c',
      c_args: ['-DMEMORY_MANAGER="@0@"'.format(manager[0])] + manager[1],
      dependencies: manager[2],
    )
  endif
endforeach
