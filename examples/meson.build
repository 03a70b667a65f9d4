embed_example = executable('embed', 'embed.c', dependencies: toy_dep)
