#include "base/error.h"
#include "base/process.h"
#include "store/sql.h"
#include "store/store.h"
#include "store/tables.h"

namespace runner {
namespace {

struct DeviceRow {
  DeviceRecord device;

  void columns(auto&& visit) {
    visit("label", device.label);
    visit("host", device.host);
    visit("name", device.name);
    visit("uuid", device.uuid);
    visit("arch", device.arch);
    visit("driver", device.driver);
    visit("processors", device.processors);
    visit("clock_khz", device.clock_khz);
    visit("memory_clock_khz", device.memory_clock_khz);
    visit("bus_bits", device.bus_bits);
    visit("memory_bytes", device.memory_bytes);
    visit("cache_bytes", device.cache_bytes);
    visit("peak_gb_per_s", device.peak_gb_per_s);
    visit("peak_gflop_per_s", device.peak_gflop_per_s);
  }
};

// A CaseRecord, with its nested members laid flat beside it.
struct CaseRow {
  CaseRecord record;
  int64_t device_id = 0;
  std::string status;
  std::optional<int64_t> samples;
  std::optional<int> rounds;
  std::optional<double> median_ns, ci_low_ns, ci_high_ns, min_ns, mean_ns, max_ns;

  void columns(auto&& visit) {
    visit("device_id", device_id);
    visit("status", status);
    visit("samples", samples);
    visit("rounds", rounds);
    visit("median_ns", median_ns);
    visit("ci_low_ns", ci_low_ns);
    visit("ci_high_ns", ci_high_ns);
    visit("min_ns", min_ns);
    visit("mean_ns", mean_ns);
    visit("max_ns", max_ns);
    visit("size_index", record.size_index);
    visit("ordinal", record.ordinal);
    visit("variant", record.variant);
    visit("baseline", record.baseline);
    visit("sizes", record.sizes);
    visit("params", record.params);
    visit("declared", record.declared);
    visit("block", record.block);
    visit("grid", record.grid);
    visit("inputs_hash", record.inputs_hash);
    visit("message", record.message);
    visit("verified", record.verified);
    visit("reference", record.reference);
    visit("output_hash", record.output_hash);
    visit("timer", record.timer);
    visit("cache", record.cache);
    visit("tick_ns", record.tick_ns);
    visit("settled", record.settled);
    visit("disturbed", record.disturbed);
    visit("cache_resident", record.cache_resident);
    visit("over_bus", record.over_bus);
    visit("steps", record.steps);
    visit("bytes", record.bytes);
    visit("flops", record.flops);
    visit("items", record.items);
    visit("joules", record.joules);
    visit("compiler", record.compiler);
    visit("compile_options", record.compile_options);
    visit("compile_ms", record.compile_ms);
    visit("registers", record.registers);
    visit("shared_bytes", record.shared_bytes);
    visit("spill_bytes", record.spill_bytes);
    visit("occupancy", record.occupancy);
    visit("sm_clock_mhz", record.sm_clock_mhz);
    visit("temperature_c", record.temperature_c);
    visit("throttle", record.throttle);
  }
};

int64_t device_id_of(Database& database, const DeviceRecord& device) {
  static const std::string kSelect =
      text("SELECT device_id FROM devices WHERE {} IS ?", join(sql::names<DeviceRow>(), " IS ? AND "));
  static const std::string kInsert = text("INSERT INTO devices ({}) VALUES ({})", sql::name_list<DeviceRow>(),
                                          sql::placeholders<DeviceRow>());
  DeviceRow row{device};
  sql::Statement& known = sql::bind_row(database.prepared(kSelect), 0, row);
  if (known.executeStep()) return known.getColumn(0).getInt64();
  sql::bind_row(database.prepared(kInsert), 0, row).exec();
  return database.connection().getLastInsertRowid();
}

DeviceRecord read_device(Database& database, int64_t id) {
  sql::Statement& row = sql::with(
      database, text("SELECT {} FROM devices WHERE device_id = ?", sql::name_list<DeviceRow>()), id);
  if (!row.executeStep()) throw InputError(text("{} has lost device {}", database.path().string(), id));
  return sql::take_row<DeviceRow>(row, 0).device;
}

CaseRow flatten(const CaseRecord& record, int64_t device_id) {
  CaseRow row{record, device_id, std::string(name_of(record.status))};
  if (record.status != Status::kOk) {
    row.record.verified = false;
    row.record.settled.reset();
    row.record.joules.reset();
  } else if (const auto& summary = record.summary) {
    row.samples = summary->samples;
    row.rounds = summary->rounds;
    row.median_ns = summary->median;
    row.min_ns = summary->min;
    row.mean_ns = summary->mean;
    row.max_ns = summary->max;
    if (summary->interval) {
      row.ci_low_ns = summary->interval->low;
      row.ci_high_ns = summary->interval->high;
    }
  }
  return row;
}

void unflatten(CaseRow& row) {
  const auto* status = std::ranges::find(kStatusNames, row.status);
  if (status == kStatusNames.end()) throw InputError(text("a stored case has the status '{}'", row.status));
  row.record.status = static_cast<Status>(status - kStatusNames.begin());
  if (!row.median_ns) return;
  row.record.summary = {row.samples.value_or(0), row.rounds.value_or(0),  *row.median_ns,
                        row.min_ns.value_or(0),  row.mean_ns.value_or(0), row.max_ns.value_or(0)};
  if (row.ci_low_ns && row.ci_high_ns) row.record.summary->interval = {*row.ci_low_ns, *row.ci_high_ns};
}

void select_cases(Database& database, std::string_view rest, int64_t key, const StoredCaseVisitor& visit) {
  database.read([&] {
    std::map<int64_t, DeviceRecord> devices;
    sql::Statement& rows = sql::with(
        database, text("SELECT case_id, run_id, revision, {} FROM cases {}", sql::name_list<CaseRow>(), rest),
        key);
    while (rows.executeStep()) {
      throw_if_interrupted();
      auto row = sql::take_row<CaseRow>(rows, 3);
      unflatten(row);
      row.record.id = rows.getColumn(0).getInt64();
      if (!devices.contains(row.device_id)) devices[row.device_id] = read_device(database, row.device_id);
      row.record.device = devices[row.device_id];
      visit(rows.getColumn(1).getInt64(), rows.getColumn(2).getInt64(), row.record);
    }
  });
}

}  // namespace

CaseId put_case(Database& database, RunId run, int64_t revision, const CaseRecord& record) {
  // Not INSERT OR REPLACE: a new case that collides with another's place in the run must be an error.
  static const std::string kInsert =
      text("INSERT INTO cases (case_id, run_id, revision, {}) VALUES (?, ?, ?, {})",
           sql::name_list<CaseRow>(), sql::placeholders<CaseRow>());
  CaseRow row = flatten(record, device_id_of(database, record.device));
  const std::optional<CaseId> id = record.id != 0 ? std::optional(record.id) : std::nullopt;
  if (id) sql::with(database, "DELETE FROM cases WHERE case_id = ? AND run_id = ?", id, run).exec();
  sql::bind_row(sql::with(database, kInsert, id, run, revision), 3, row).exec();
  return database.connection().getLastInsertRowid();
}

void visit_stored_cases(Database& database, RunId run, const StoredCaseVisitor& visit) {
  select_cases(database, "WHERE run_id = ? ORDER BY size_index, ordinal", run, visit);
}

void write_cases(Database& database, RunId run, std::span<CaseWrite> cases) {
  std::vector<CaseId> ids;
  database.write([&] {
    for (const auto& [record, samples] : cases) {
      const auto revision =
          sql::value<int64_t>(database, "SELECT revision + 1 FROM cases WHERE case_id = ?", record.id);
      ids.push_back(put_case(database, run, revision.value_or(0), record));
      append_samples(database, ids.back(), samples);
    }
  });
  // Only now, so that a write that failed can be tried again.
  for (size_t i = 0; i < cases.size(); ++i) cases[i].record.id = ids[i];
}

void visit_cases(Database& database, RunId run, const std::function<void(const CaseRecord&)>& visit) {
  visit_stored_cases(database, run, [&](RunId, int64_t, const CaseRecord& record) { visit(record); });
}

std::vector<CaseRecord> read_cases(Database& database, RunId run) {
  std::vector<CaseRecord> cases;
  database.read([&] {
    cases.reserve(count_cases(database, run));
    visit_stored_cases(database, run,
                       [&](RunId, int64_t, CaseRecord& record) { cases.push_back(std::move(record)); });
  });
  return cases;
}

std::pair<RunId, CaseRecord> read_case(Database& database, CaseId id) {
  std::optional<std::pair<RunId, CaseRecord>> found;
  select_cases(database, "WHERE case_id = ?", id,
               [&](RunId run, int64_t, const CaseRecord& record) { found = {run, record}; });
  if (found) return *found;
  throw InputError(text("there is no case {} in {}", id, database.path().string()),
                   "runner show RUN gives each case's number");
}

int64_t count_cases(Database& database, RunId run) {
  int64_t count = 0;
  database.read(
      [&] { count = *sql::value<int64_t>(database, "SELECT count(*) FROM cases WHERE run_id = ?", run); });
  return count;
}

}  // namespace runner
