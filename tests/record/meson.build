program = executable('test_files', 'test_files.c', include_directories: includes, dependencies: [record_dep, cmocka])
test('record/files', program, kwargs: tap)
test('record/embedded', python, args: files('test_embedded.py'), kwargs: tap)
