executable('tables', 'contestant.c', 'main.c', 'model_heap.c', dependencies: [lab_dep, jemalloc])
