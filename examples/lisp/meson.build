# A project of its own, which uses an installed heaplab: copy this folder, and run
# `meson setup build && meson test -C build`.
project('lisp', 'c', default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'])

heaplab = dependency('heaplab')
lisp = static_library('lisp', 'eval.c', 'primitives.c', 'text.c', 'values.c', dependencies: heaplab)
executable('lisp', 'main.c', link_with: lisp, dependencies: [heaplab, dependency('heaplab-record')])
test('lisp', executable('test_lisp', 'test_lisp.c', link_with: lisp, dependencies: [heaplab, dependency('cmocka')]))
