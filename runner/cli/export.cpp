#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "report/exports.h"
#include "store/merge.h"
#include "store/store.h"

namespace runner::cli {
namespace {

auto text_formats() {
  return std::map<std::string, decltype(&export_csv)>{
      {"csv", export_csv}, {"json", export_json}, {"gbench", export_gbench}, {"t4", export_t4}};
}

int export_run(const Arguments& arguments) {
  const std::string& format = arguments.one("--format");
  const std::string output = arguments.maybe("--output").value_or("-");
  const bool is_text = text_formats().contains(format);
  if (is_text) {
    check_output(output, "export");
  } else if (output.empty() || output == "-") {
    throw InputError(text("--format {} needs -o PATH", format));
  }

  Database database(arguments.one("--db"), Database::Mode::kRead);
  const RunRecord run = find_run(database, arguments.one("RUN"));
  if (is_text) {
    write_output(output, [&](std::ostream& out) {
      database.read([&] { text_formats().at(format)(out, database, run); });
    });
    return kDone;
  }
  catch_interrupts();
  if (format == "db") {
    export_database(database, run, output);
  } else {
    log::info(text("the experiment is {}", export_files(database, run, output).string()));
  }
  return kDone;
}

}  // namespace

Command export_command() {
  std::vector<std::string> formats = keys_of(text_formats());
  formats.insert(formats.end(), {"db", "files"});
  return {"export",
          "Writes a run in another format, as a database of its own, or as its files",
          {{"RUN", "A run's number, a tag or last", Option::Kind::kRequired},
           {"--format", "gbench is Google Benchmark's JSON; t4 is the auto-tuners'", Option::Kind::kValue,
            "csv", formats},
           {"-o,--output", "The file, or for files the folder; by default standard output"}},
          export_run};
}

}  // namespace runner::cli
