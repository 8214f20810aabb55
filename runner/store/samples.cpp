#include <bit>

#include "base/process.h"
#include "store/sql.h"
#include "store/store.h"
#include "store/tables.h"

namespace runner {
namespace {

constexpr size_t kMostPerInsert = 128;
constexpr size_t kMostPerVisit = 4096;

// The packing is that of `sample_records` in the schema.
int64_t first_place(CaseId id) { return id << 32; }
int64_t last_place(CaseId id) { return first_place(id) + UINT32_MAX; }

int64_t marks_of(const Sample& sample) {
  return int64_t{sample.final} << 34 | int64_t{static_cast<uint32_t>(sample.round)} << 2 |
         int64_t{sample.disturbed} << 1 | int64_t{sample.warmup};
}

Sample sample_of(int64_t time_ns, int64_t marks) {
  return {time_ns, static_cast<int>(marks >> 2), (marks & 1) != 0, static_cast<int>(marks >> 34),
          (marks & 2) != 0};
}

// Starting a statement costs more than storing a row, so one statement stores 2^power of them.
const std::string& insert_of(size_t power) {
  static const std::vector<std::string> kInserts = [] {
    std::vector<std::string> inserts;
    for (size_t rows = 1; rows <= kMostPerInsert; rows *= 2) {
      // OR FAIL needs no statement journal; the whole transaction is rolled back anyway.
      inserts.push_back("INSERT OR FAIL INTO sample_records (time_ns, marks) VALUES " +
                        sql::repeated("(?, ?)", rows));
    }
    return inserts;
  }();
  return kInserts[power];
}

// SQLite gives each row the place after the table's last, and need not search for it.
void append_to_table(Database& database, std::span<const Sample> samples) {
  while (!samples.empty()) {
    const size_t rows = std::bit_floor(std::min(samples.size(), kMostPerInsert));
    sql::Statement& insert = database.prepared(insert_of(std::countr_zero(rows)));
    int bound = 0;
    for (const Sample& sample : samples.first(rows)) {
      insert.bind(++bound, sample.time_ns);
      insert.bind(++bound, marks_of(sample));
    }
    insert.exec();
    samples = samples.subspan(rows);
  }
}

}  // namespace

void append_samples(Database& database, CaseId id, std::span<const Sample> samples) {
  int64_t place =
      sql::value<int64_t>(database, "SELECT max(place) + 1 FROM sample_records WHERE place BETWEEN ? AND ?",
                          first_place(id), last_place(id))
          .value_or(first_place(id));
  const bool at_end = sql::value<int64_t>(database, "SELECT max(place) FROM sample_records") < place;
  for (const Sample& sample : samples) {
    sql::with(database, "INSERT INTO sample_records (place, time_ns, marks) VALUES (?, ?, ?)", place++,
              sample.time_ns, marks_of(sample))
        .exec();
    if (at_end) return append_to_table(database, samples.subspan(1));
  }
}

void delete_samples(Database& database, CaseId id) {
  sql::with(database, "DELETE FROM sample_records WHERE place BETWEEN ? AND ?", first_place(id),
            last_place(id))
      .exec();
}

void visit_samples(Database& database, CaseId id, const std::function<void(std::span<const Sample>)>& visit) {
  throw_if_interrupted();
  database.read([&] {
    sql::Statement& rows = sql::with(
        database, "SELECT time_ns, marks FROM sample_records WHERE place BETWEEN ? AND ? ORDER BY place",
        first_place(id), last_place(id));
    std::vector<Sample> some;
    while (rows.executeStep()) {
      some.push_back(sample_of(rows.getColumn(0).getInt64(), rows.getColumn(1).getInt64()));
      if (some.size() < kMostPerVisit) continue;
      visit(some);
      some.clear();
    }
    if (!some.empty()) visit(some);
  });
}

std::vector<Sample> read_samples(Database& database, CaseId id) {
  std::vector<Sample> samples;
  visit_samples(database, id, [&](std::span<const Sample> some) { samples.append_range(some); });
  return samples;
}

}  // namespace runner
