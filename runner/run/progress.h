// How far a run has come, and where its time went. Both are for any number of threads.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"

namespace runner {

class Progress {
 public:
  // A search with a time budget may end sooner, after `seconds`.
  Progress(std::string title, int64_t cases, std::optional<double> seconds = std::nullopt);
  ~Progress();

  void advance(double cases);  // parts of a case count too
  void clear();                // before printing results

 private:
  std::mutex mutex_;
  std::string title_;
  double total_, done_ = 0;
  std::optional<double> seconds_;
  Stopwatch since_start_;
  double drawn_at_ = -1;
};

class Ledger {
 public:
  // Runs `work`, and books its time under `name`. Entries do not nest.
  template <class Work>
  auto book(const std::string& name, const Work& work) {
    const Entry entry{*this, name};
    return work();
  }

  std::string report() const;

 private:
  struct Entry {
    Ledger& ledger;
    const std::string& name;
    Stopwatch watch;
    ~Entry() { ledger.add(name, watch.seconds()); }
  };
  struct Account {
    std::string name;
    double seconds = 0;
  };

  void add(const std::string& name, double seconds);

  std::mutex mutex_;
  Stopwatch since_start_;
  std::vector<Account> accounts_ = {{"start"}, {"compile"}, {"verify"}, {"time"}, {"store"}, {"stop"}};
};

}  // namespace runner
