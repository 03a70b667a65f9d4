readers = static_library('fuzz-readers', 'readers.c', dependencies: lab_dep)
program = executable('test_found', 'test_found.c', link_with: readers, dependencies: [test_support, lab_dep])
test('fuzz/found', program, args: meson.current_source_dir(), kwargs: tap)

# Built everywhere, so that it cannot rot; linked where there is a libFuzzer.
fuzzing = static_library('fuzzing', 'fuzzer.c', 'mutate_recording.c', dependencies: lab_dep)
if cc.get_id() == 'clang'
  executable(
    'fuzzer',
    link_whole: fuzzing,
    link_with: readers,
    link_args: '-fsanitize=fuzzer',
    dependencies: lab_dep,
    build_by_default: false,
  )
endif
