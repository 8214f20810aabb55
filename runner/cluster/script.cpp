#include "cluster/script.h"

#include "base/text.h"

namespace runner {
namespace {

// No user's text goes into an #SBATCH line, where there is no way to quote it.
constexpr std::string_view kScriptHead = R"(#!/bin/bash
#SBATCH --requeue
#SBATCH --open-mode=append
)";

constexpr std::string_view kScriptBody = R"script(
if [[ $1 == gather ]]; then
  exec "$runner" gather "$run" --db "$database"
fi

task=$SLURM_ARRAY_TASK_ID
stored() {
  "$runner" query 'SELECT case_id FROM results' --format csv --db "$folder/shard-$task.db" 2>/dev/null |
    tail -n +2 | wc -l
}

late=
trap late=yes USR1
before=$(stored)
"$runner" shard "$run" "$task" --db "$database" &
work=$!
[[ $late ]] || wait "$work"

# Slurm warns of the time limit, but does not requeue for it. A task that has gained nothing must not ask
# either, or it would come back for ever.
while [[ $late ]] && kill -0 "$work" 2>/dev/null; do
  if (($(stored) > before)); then
    echo "shard $task is nearly out of time, and asks to be requeued" >&2
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$task"
    break
  fi
  sleep 2
done
wait "$work"
)script";

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::string job_script(const ShardFolder& folder) {
  return text("{}\nrun={}\ndatabase={}\nfolder={}\nrunner={}\n{}", kScriptHead, shell_word(folder.uuid),
              shell_word(folder.database), shell_word(folder.path()), shell_word(folder.program()),
              kScriptBody);
}

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return join(quoted, " ");
}

}  // namespace runner
