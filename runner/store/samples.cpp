#include <bit>

#include "store/sql.h"
#include "store/store.h"
#include "store/tables.h"

namespace runner {
namespace {

constexpr size_t kMostPerInsert = 128;
constexpr size_t kMostPerVisit = 4096;

// Starting a statement costs more than storing a row, so one statement stores 2^power of them.
const std::string& insert_of(size_t power) {
  static const std::vector<std::string> kInserts = [] {
    std::vector<std::string> inserts;
    for (size_t rows = 1; rows <= kMostPerInsert; rows *= 2) {
      // OR FAIL needs no statement journal; the whole transaction is rolled back anyway.
      inserts.push_back(
          "INSERT OR FAIL INTO samples (case_id, seq, round, warmup, time_ns, final, disturbed) VALUES " +
          sql::repeated("(?1, ?, ?, ?, ?, ?, ?)", rows));
    }
    return inserts;
  }();
  return kInserts[power];
}

}  // namespace

void append_samples(Database& database, CaseId id, std::span<const Sample> samples) {
  int64_t seq =
      sql::value<int64_t>(database, "SELECT max(seq) + 1 FROM samples WHERE case_id = ?", id).value_or(0);
  while (!samples.empty()) {
    const size_t rows = std::bit_floor(std::min(samples.size(), kMostPerInsert));
    sql::Statement& insert = sql::with(database, insert_of(std::countr_zero(rows)), id);
    int bound = 1;
    for (const Sample& sample : samples.first(rows)) {
      for (const int64_t value : std::initializer_list<int64_t>{
               seq++, sample.round, sample.warmup, sample.time_ns, sample.final, sample.disturbed}) {
        insert.bind(++bound, value);
      }
    }
    insert.exec();
    samples = samples.subspan(rows);
  }
}

void visit_samples(Database& database, CaseId id, const std::function<void(std::span<const Sample>)>& visit) {
  database.read([&] {
    sql::Statement& rows = sql::with(
        database,
        "SELECT time_ns, round, warmup, final, disturbed FROM samples WHERE case_id = ? ORDER BY seq", id);
    std::vector<Sample> some;
    while (rows.executeStep()) {
      some.push_back({rows.getColumn(0).getInt64(), rows.getColumn(1).getInt(),
                      rows.getColumn(2).getInt() != 0, rows.getColumn(3).getInt(),
                      rows.getColumn(4).getInt() != 0});
      if (some.size() < kMostPerVisit) continue;
      visit(some);
      some.clear();
    }
    if (!some.empty()) visit(some);
  });
}

std::vector<Sample> read_samples(Database& database, CaseId id) {
  std::vector<Sample> samples;
  visit_samples(database, id, [&](std::span<const Sample> some) {
    samples.insert(samples.end(), some.begin(), some.end());
  });
  return samples;
}

}  // namespace runner
