skeletons = static_library(
  'gallery',
  ['gallery.c', 'late_tracker.c', 'sampler.c', 'tracker.c'],
  include_directories: includes,
  dependencies: libc,
)

gallery = []
foreach name : [
  'address-reused',
  'applied-on-arrival',
  'array-kept',
  'asked-in-transit',
  'asked-too-early',
  'assumed-sorted',
  'call-in-free',
  'class-outlived',
  'end-included',
  'finalized-as-dead',
  'finished-as-pause',
  'frees-in-pause',
  'frozen-dropped',
  'last-batch',
  'lengths-32',
  'local-kept',
  'lock-across-call',
  'nesting-ignored',
  'one-bound',
  'one-thread',
  'pairs-assumed',
  'promoted-over',
  'promotion-assumed',
  'reference-leaked',
  'second-filter',
  'sorted-in-place',
  'stale-address',
  'stale-bounds',
  'survivors-ignored',
  'unknown-object',
  'unweighted',
  'weight-by-max',
  'young-as-full',
]
  gallery += shared_module(name, name + '.c', link_with: skeletons, kwargs: plugin_linking)
endforeach
alias_target('gallery', gallery)
