#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.h"

namespace runner::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("runner", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(::isatty(STDERR_FILENO) != 0 ? "\r\033[K%v" : "%v");
    return made;
  }();
  return instance;
}

}  // namespace

void set_verbose(bool verbose) { logger().set_level(verbose ? spdlog::level::debug : spdlog::level::info); }
void debug(std::string_view message) { logger().debug(message); }
void info(std::string_view message) { logger().info(message); }
void warn(std::string_view message) { logger().warn(text("warning: {}", message)); }

void progress(std::string_view line) {
  // Wrapping is switched off around the line, or a narrow terminal would scroll.
  if (::isatty(STDERR_FILENO) != 0) std::fputs(text("\r\033[K\033[?7l{}\033[?7h", line).c_str(), stderr);
}

}  // namespace runner::log
