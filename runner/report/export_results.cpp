// CSV and JSON: the rows of the public tables.
#include "base/text.h"
#include "report/exports.h"
#include "report/json.h"
#include "report/rows.h"
#include "store/store.h"

namespace runner {
namespace {

std::string results_of(const RunRecord& run) {
  return text("SELECT * FROM results WHERE run_id = {} ORDER BY size_index, ordinal", run.id);
}

// Each row as an object, in which the columns that hold JSON are objects too.
void visit_objects(Database& database, const std::string& sql,
                   const std::function<void(const OrderedJson&)>& visit) {
  std::vector<std::string> names;
  const auto take = [&](std::span<const SqlValue> row) {
    OrderedJson object = json_row(names, row);
    for (const char* name : {"sizes", "params", "declared", "recipe"}) {
      if (object.contains(name)) object[name] = stored_object(object[name].get<std::string>());
    }
    visit(object);
  };
  run_query(database, sql, {[&](const auto& columns) { names = columns; }, take});
}

void write_samples(std::ostream& out, Database& database, CaseId id) {
  JsonArray array(out);
  int64_t seq = 0;
  visit_samples(database, id, [&](std::span<const Sample> some) {
    // Only integers, and millions of them: an object for each would take ten times as long.
    for (const Sample& sample : some) {
      array.next() << text(
          R"({{"seq":{},"round":{},"warmup":{:d},"time_ns":{},"final":{},"disturbed":{:d}}})", seq++,
          sample.round, sample.warmup, sample.time_ns, sample.final, sample.disturbed);
    }
  });
  array.close();
}

}  // namespace

void export_csv(std::ostream& out, Database& database, const RunRecord& run) {
  print_query_csv(out, database, results_of(run));
}

void export_json(std::ostream& out, Database& database, const RunRecord& run) {
  visit_objects(database, text("SELECT * FROM runs WHERE run_id = {}", run.id), [&](const OrderedJson& row) {
    open_json_object(out, {{"run", row}, {"files", archived_hashes(database, run.id)}}, "results");
  });
  JsonArray results(out);
  visit_objects(database, results_of(run), [&](const OrderedJson& row) {
    open_json_object(results.next(), row, "times");
    write_samples(out, database, row["case_id"].get<CaseId>());
    out << '}';
  });
  results.close();
  out << "}\n";
}

}  // namespace runner
