lab_deps = [
  toy_dep,
  trace_dep,
  hosts_dep,
  dependency('jansson', version: '>= 2.13'),
  dependency('libxxhash'),
  dependency('libzstd'),
  cc.find_library('csv', has_headers: 'csv.h'),
]

lab_sources = files(
  'analysis/accuracy.c',
  'analysis/crossover.c',
  'analysis/event_log.c',
  'analysis/export.c',
  'analysis/live.c',
  'analysis/regression.c',
  'analysis/winners.c',
  'experiment/child.c',
  'experiment/compare.c',
  'experiment/digest.c',
  'experiment/grid.c',
  'experiment/jobs.c',
  'experiment/recorded.c',
  'experiment/result.c',
  'experiment/sweep.c',
  'experiment/trial.c',
  'referee/held.c',
  'referee/model.c',
  'referee/referee.c',
  'referee/signature.c',
  'referee/survey.c',
  'report/abilities.c',
  'report/accuracy.c',
  'report/catalogue.c',
  'report/comparison_data.c',
  'report/comparison_text.c',
  'report/compressed.c',
  'report/json.c',
  'report/live.c',
  'report/recording.c',
  'report/run.c',
  'report/sweep.c',
  'report/table.c',
  'report/text.c',
  'workloads/garcosim.c',
  'workloads/gcperfsim.c',
  'workloads/leak.c',
  'workloads/lifetimes.c',
  'workloads/lifetimes_reader.c',
  'workloads/player.c',
  'workloads/random_graph.c',
  'workloads/sampler_traps.c',
  'workloads/scenario/language.c',
  'workloads/scenario/write.c',
  'workloads/server.c',
  'workloads/source.c',
  'workloads/text_file.c',
  'workloads/trees.c',
)

lua = dependency('lua5.4', 'lua-5.4', 'lua54', 'lua', version: ['>= 5.4', '< 5.5'], required: get_option('lua'))
if lua.found()
  lab_deps += lua
  lab_sources += files(
    'workloads/scenario/objects.c',
    'workloads/scenario/order.c',
    'workloads/scenario/preamble.c',
    'workloads/scenario/questions.c',
    'workloads/scenario/roots.c',
    'workloads/scenario/run.c',
    'workloads/scenario/sandbox.c',
    'workloads/scenario/threads.c',
    'workloads/scenario/values.c',
    'workloads/scenario/watches.c',
  )
else
  lab_sources += files('workloads/scenario/without_lua.c')
endif

lab = static_library('heaplab-lab', lab_sources, dependencies: lab_deps)
lab_dep = declare_dependency(link_with: lab, dependencies: lab_deps)

cli_sources = files(
  'cli/agent_environment.c',
  'cli/command.c',
  'cli/launch.c',
  'cli/main.c',
  'cli/output.c',
  'cli/progress.c',
  'cli/record_outcome.c',
  'cli/suite.c',
  'cli/verb_compare.c',
  'cli/verb_export.c',
  'cli/verb_list.c',
  'cli/verb_live.c',
  'cli/verb_record.c',
  'cli/verb_run.c',
)
