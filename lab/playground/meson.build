# The playground's engine: the library, scenarios and `explain`, as WebAssembly. Lua's and Jansson's
# sources, and two libraries' headers, are in the folder that tools/playground.sh fills.
outside = get_option('outside_sources')
outside_includes = include_directories(
  outside / 'lua/src',
  outside / 'jansson/src',
  outside / 'include',
  is_system: true,
)

# A scenario's sandbox opens only four of Lua's libraries.
outside_sources = []
foreach name : '''api code ctype debug do dump func gc lex mem object opcodes parser state string table tm
    undump vm zio auxlib baselib mathlib strlib tablib'''.split()
  outside_sources += outside / 'lua/src/l@0@.c'.format(name)
endforeach
foreach name : 'dump error hashtable hashtable_seed memory pack_unpack strbuffer strconv utf value'.split()
  outside_sources += outside / 'jansson/src/@0@.c'.format(name)
endforeach
outside_library = static_library(
  'outside',
  outside_sources,
  include_directories: outside_includes,
  c_args: ['-w', '-DHAVE_STDINT_H'],
)

# The linker drops what the playground does not call, such as all that needs zstd.
explain_library = static_library(
  'heaplab-explain',
  lab_sources,
  scenario_sources,
  files(
    '../../workloads/event_log.c',
    '../../workloads/lesson.c',
    '../../workloads/scenario/language.c',
    '../../workloads/source.c',
    '../../workloads/text_file.c',
    '../output/columns.c',
    '../output/json.c',
    '../run/digest.c',
    '../run/lookups.c',
    '../run/report_parts.c',
    '../run/result.c',
    '../run/trial.c',
  ),
  include_directories: outside_includes,
  c_args: '-DXXH_INLINE_ALL',
  dependencies: toy_dep,
)

executable(
  'engine',
  'answer.c',
  'system_calls.c',
  include_directories: outside_includes,
  link_with: [explain_library, outside_library],
  dependencies: toy_dep,
  link_args: [
    '--no-entry',
    # More would have Binaryen optimise the whole module again, for little gain.
    '-O1',
    '-sALLOW_MEMORY_GROWTH',
    '-sENVIRONMENT=worker',
    '-sEXPORTED_FUNCTIONS=_playground_answer,_playground_strategies',
    '-sEXPORTED_RUNTIME_METHODS=ccall,FS',
    '-sEXPORT_NAME=createEngine',
    '-sMODULARIZE',
    '-sTOTAL_STACK=4MB',
    '-sWASM_BIGINT',
  ],
)
