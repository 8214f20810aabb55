#include "device/cpu/host_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <fstream>
#include <thread>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "base/files.h"
#include "base/outcome.h"
#include "base/process.h"
#include "base/text.h"

namespace runner {
namespace {

constexpr int64_t kCacheLine = 64;

// Calls work(part, first, end) on parts of [0, count), each on a thread of its own.
template <class Work>
void in_parts(int64_t count, int64_t parts, const Work& work) {
  const int64_t length = (count + parts - 1) / parts;
  std::vector<std::jthread> threads;
  for (int64_t part = 1; part < parts; ++part) {
    threads.emplace_back(work, part, std::min(count, part * length), std::min(count, (part + 1) * length));
  }
  work(0, 0, std::min(count, length));
}

int64_t parts_for(int64_t count) {
  constexpr int64_t kWorthAThread = 1 << 17;
  return std::clamp<int64_t>(count / kWorthAThread, 1, usable_cores());
}

// Calls `work` with a Type that is constant where that is a common one, so that the element functions'
// switches fold away.
template <class Work>
[[gnu::always_inline]] inline void with_type(Type type, const Work& work) {
  if (type == Type::kFloat32) {
    work(std::integral_constant<Type, Type::kFloat32>());
  } else {
    work(type);
  }
}

template <class Word>
void fill_with(const View& view, Bits value) {
  Word* data = static_cast<Word*>(view.data);
  const bool one_byte = static_cast<Word>((value & 0xFF) * 0x0101010101010101ULL) == static_cast<Word>(value);
  in_parts(view.count, parts_for(view.count / 8), [&](int64_t, int64_t first, int64_t end) {
    if (one_byte) {
      std::memset(data + first, static_cast<int>(value & 0xFF), (end - first) * sizeof(Word));
    } else {
      std::fill(data + first, data + end, static_cast<Word>(value));
    }
  });
}

void evict_lines(const char* first, const char* end) {
#if defined(__x86_64__)
  static const bool weakly_ordered = [] {
    unsigned a = 0, features = 0, c = 0, d = 0;
    return __get_cpuid_count(7, 0, &a, &features, &c, &d) != 0 && (features & bit_CLFLUSHOPT) != 0;
  }();
  for (const char* line = first; line < end; line += kCacheLine) {
    if (weakly_ordered) {  // NOLINT(bugprone-branch-clone): it does not read the instructions
      asm volatile("clflushopt %0" : : "m"(*line));
    } else {
      asm volatile("clflush %0" : : "m"(*line));
    }
  }
  asm volatile("mfence" : : : "memory");
#elif defined(__aarch64__)
  for (const char* line = first; line < end; line += kCacheLine)
    asm volatile("dc civac, %0" : : "r"(line) : "memory");
  asm volatile("dsb ish" : : : "memory");
#else
#error "cold samples need this processor's instruction for evicting a cache line"
#endif
}

std::optional<int64_t> number_in(const std::string& path, const std::string& after = "") {
  std::ifstream file(path);
  for (std::string word; !after.empty() && file >> word && word != after;) {
  }
  int64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

int64_t available_host_memory() {
  int64_t available = number_in("/proc/meminfo", "MemAvailable:").value_or(INT64_MAX / 1024) * 1024;
  std::string membership;
  std::getline(std::ifstream("/proc/self/cgroup") >> std::ws, membership);
  if (!membership.starts_with("0::/")) return available;
  for (fs::path group = "/sys/fs/cgroup" + membership.substr(3); group != "/sys/fs";
       group = group.parent_path()) {
    if (const auto limit = number_in(group / "memory.max")) {
      available = std::min(available, *limit - number_in(group / "memory.stat", "anon").value_or(0));
    }
  }
  return available;
}

Allocation allocate_host(size_t bytes) {
  constexpr size_t kAlwaysThere = 16 << 20;
  const auto page = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  const size_t usable = (bytes + page - 1) / page * page;
  const auto refusal = [&] {
    return OutOfMemory(text("a buffer needs {} bytes of host memory; the limit is the {} that are available",
                            bytes, available_host_memory()));
  };
  if (bytes > kAlwaysThere && std::cmp_greater(bytes, available_host_memory())) throw refusal();
  void* mapping = ::mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw refusal();
  Allocation memory(static_cast<char*>(mapping) + page, [=](void*) { ::munmap(mapping, usable + 2 * page); });
  if (::mprotect(memory.get(), usable, PROT_READ | PROT_WRITE) != 0) throw refusal();
  // Touched now, so that the next allocation sees it as taken and no sample pays for page faults.
  fill_with<Bits>({memory.get(), Type::kUint64, static_cast<long long>(usable / sizeof(Bits))}, 0);
  return memory;
}

void generate_on_host(const View& view, const Generator& generator) {
  if (generator.kind == Generator::Kind::kConstant) {
    const auto fill =
        std::array{fill_with<uint8_t>, fill_with<uint16_t>, fill_with<uint32_t>, fill_with<Bits>};
    return fill.at(std::countr_zero(static_cast<unsigned>(size_of(view.type))))(view, generator.first);
  }
  in_parts(view.count, parts_for(view.count), [&](int64_t, int64_t first, int64_t end) {
    with_type(view.type, [&](auto type) __attribute__((flatten)) {
      const View typed{view.data, type, view.count};
      const Generator local = generator;
      for (int64_t i = first; i < end; ++i) put(typed, i, generate(local, type, i));
    });
  });
}

Findings inspect_on_host(const Inspection& job) {
  std::vector<Findings> parts(parts_for(job.got.count));
  in_parts(job.got.count, std::ssize(parts), [&](int64_t part, int64_t first, int64_t end) {
    with_type(job.got.type, [&](auto type) __attribute__((flatten)) {
      Inspection typed = job;
      typed.got.type = type;
      Findings found;
      for (int64_t i = first; i < end; ++i) inspect_element(typed, i, found);
      parts[part] = found;
    });
  });
  Findings total;
  for (int i = 0; i < job.guard_bytes; ++i) inspect_guard(job, i, total);
  for (const Findings& part : parts) {
    total.digest += part.digest;
    total.wrong += part.wrong;
    total.not_finite += part.not_finite;
    total.squares += part.squares;
    total.first_wrong = std::min(total.first_wrong, part.first_wrong);
  }
  return total;
}

void evict_from_caches(const View& view) {
  const auto* data = static_cast<const char*>(view.data);
  const auto lines = static_cast<int64_t>(bytes_of(view) + kCacheLine - 1) / kCacheLine;
  in_parts(lines, parts_for(lines), [&](int64_t, int64_t first, int64_t end) {
    evict_lines(data + first * kCacheLine, data + end * kCacheLine);
  });
}

}  // namespace runner
