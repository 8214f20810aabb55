#include "run/progress.h"

#include "base/log.h"
#include "base/text.h"

namespace runner {

Progress::Progress(std::string title, int64_t cases, std::optional<double> seconds)
    : title_(std::move(title)), total_(static_cast<double>(cases)), seconds_(seconds) {
  std::erase_if(title_, [](unsigned char c) { return c < ' '; });
  advance(0);
}

Progress::~Progress() { clear(); }

void Progress::advance(double cases) {
  constexpr double kRedrawSeconds = 0.1;
  constexpr int kWidth = 30;
  const std::lock_guard lock(mutex_);
  done_ += cases;
  const double elapsed = since_start_.seconds();
  if (elapsed - drawn_at_ < kRedrawSeconds) return;
  drawn_at_ = elapsed;

  const double by_count = done_ > total_ && seconds_ ? 0 : done_ / std::max(total_, 1.0);
  const double share = std::min(std::max(by_count, seconds_ ? elapsed / *seconds_ : 0), 1.0);
  std::string bar;
  for (int i = 0; i < kWidth; ++i) bar += i < share * kWidth ? "█" : "░";
  const auto left = share > 0 ? static_cast<int64_t>(elapsed * (1 - share) / share) + 1 : 0;
  log::progress(text("{} {} {:3.0f}%{}", title_, bar, 100 * share,
                     share > 0 ? text("  {}:{:02} left", left / 60, left % 60) : ""));
}

void Progress::clear() {
  const std::lock_guard lock(mutex_);
  log::progress("");
  drawn_at_ = -1;
}

void Ledger::add(const std::string& name, double seconds) {
  const std::lock_guard lock(mutex_);
  named(accounts_, name)->seconds += seconds;
}

std::string Ledger::report() const {
  const double total = since_start_.seconds();
  double rest = total;
  std::string parts;
  for (const Account& account : accounts_) {
    parts += text("{} {:.3f}, ", account.name, account.seconds);
    rest -= account.seconds;
  }
  return text("{:.3f} s in all: {}other {:.3f}", total, parts, std::max(rest, 0.0));
}

}  // namespace runner
