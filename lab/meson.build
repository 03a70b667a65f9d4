lab_deps = [
  toy_dep,
  trace_dep,
  dependency('jansson', version: '>= 2.13'),
  dependency('libxxhash'),
  dependency('libzstd'),
  cc.find_library('csv', has_headers: 'csv.h'),
]

lab_sources = files(
  'experiment/compare.c',
  'experiment/digest.c',
  'experiment/jobs.c',
  'experiment/result.c',
  'experiment/trial.c',
  'referee/model.c',
  'referee/referee.c',
  'referee/signature.c',
  'referee/survey.c',
  'report/catalogue.c',
  'report/comparison_data.c',
  'report/comparison_text.c',
  'report/json.c',
  'report/run.c',
  'report/table.c',
  'report/text.c',
  'workloads/garcosim.c',
  'workloads/leak.c',
  'workloads/lifetimes.c',
  'workloads/lifetimes_reader.c',
  'workloads/player.c',
  'workloads/random_graph.c',
  'workloads/server.c',
  'workloads/source.c',
  'workloads/text_file.c',
  'workloads/trees.c',
)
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
  'cli/verb_compare.c',
  'cli/verb_list.c',
  'cli/verb_record.c',
  'cli/verb_run.c',
)
