#include "init/draft.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/text.h"
#include "init/meaning.h"
#include "init/problem.h"

namespace runner::init {
namespace {

std::string yaml_path(const std::string& path) {
  if (std::ranges::all_of(path, [](char c) { return is_name_part(c) || c == '.' || c == '/'; })) return path;
  return text("'{}'", join(split(path, '\''), "''"));
}

// Nothing where there are no lines.
std::string section(size_t indent, const std::string& key, const std::vector<Line>& lines,
                    const std::string& remark = "") {
  const auto comment = [](const std::string& words) { return words.empty() ? "" : "  # " + words; };
  const std::string margin(indent, ' ');
  std::string yaml = lines.empty() ? "" : text("{}{}:{}\n", margin, key, comment(remark));
  for (const Line& line : lines)
    yaml += text("{}  {}: {}{}\n", margin, line.name, line.value, comment(line.remark));
  return yaml;
}

struct VariantDraft {
  std::string name, yaml;
  std::string blocks;  // the sweep; may be empty
  std::vector<Line> params;
};

std::string extent_line(const Signature& signature, const Problem& problem,
                        const std::map<std::string, std::string>& values) {
  const Geometry& geometry = signature.geometry;
  if (geometry.cooperative) return "grid: resident\n          attributes: {cooperative: true}";
  if (geometry.one_block) return "grid: 1  # The kernel does not read blockIdx.";
  for (const Knob& knob : signature.knobs) {
    if (meaning_of(knob.name) == Meaning::kBlocks && geometry.axes.size() == 1)
      return "grid: " + values.at(knob.name);
  }
  Tokens cover;
  for (size_t i = 0; i < geometry.axes.size(); ++i) {
    Tokens items = geometry.axes[i].items;
    for (std::string& item : items) item = values.contains(item) ? values.at(item) : item;
    std::string threads = problem.cover.at(i);
    if (!items.empty()) threads = text("ceil_div({}, {})", threads, join(items, " * "));
    if (const std::string& team = geometry.axes[i].team; !team.empty())
      threads += " * " + (values.contains(team) ? values.at(team) : team);
    if (geometry.axes[i].block_each) threads += text(" * block.{}", "xyz"[i]);
    cover.push_back(geometry.axes.size() > 1 && threads.contains(",") ? text("\"{}\"", threads) : threads);
  }
  return text("cover: {}  # threads; the grid follows",
              cover.size() == 1 ? cover[0] : text("[{}]", join(cover, ", ")));
}

std::string shared_line(const Geometry& geometry, const Problem& problem) {
  if (!geometry.dynamic_shared) return "";
  const bool simple = geometry.axes.size() == 1 && geometry.axes[0].items.empty() && !problem.has_margin;
  return text("          shared: {}  # bytes, guessed: more than the kernel needs can slow it down\n",
              simple ? "16 * block.x" : "32Ki");
}

VariantDraft draft_variant(const Signature& signature, const Problem& problem, const std::string& source) {
  const Geometry& geometry = signature.geometry;
  Tokens scopes = split(signature.text.name, ':');
  std::erase(scopes, "");
  VariantDraft variant{join(scopes, "_")};
  NamePool names = problem.names;
  std::map<std::string, std::string> values;
  std::vector<Line> defines;
  Tokens arguments;
  for (const Knob& knob : signature.knobs) {
    std::string& value = values[knob.name];
    if (knob.is_type) {
      value = "float32";
    } else if (problem.knob_sizes.contains(knob.name)) {
      value = problem.knob_sizes.at(knob.name);
    } else if (geometry.sides.contains(knob.name)) {
      value = text("block.{}", "xyz"[geometry.sides.at(knob.name)]);
    } else {
      value = names.take(knob.name);
      variant.params.push_back(
          {value, std::to_string(first_value(knob, geometry)), knob.value ? "" : "guessed"});
    }
    if (knob.is_macro) defines.push_back({knob.name, value});
    if (!knob.is_macro) arguments.push_back(value);
  }
  Tokens blocks;
  std::ranges::transform(geometry.sweep, std::back_inserter(blocks), shape_text);
  variant.blocks = join(blocks, ", ");
  variant.yaml =
      text("    {}:\n      source: {}\n      block: {}{}\n", variant.name, yaml_path(source),
           shape_text(geometry.block), blocks.empty() ? "  # The source seems to fix it." : "") +
      section(6, "params", variant.params, "defaults") +
      section(6, "defines", defines, "the only macros that the source is given") +
      text("      steps:\n        - launch: {}{}\n          args: {}\n          {}\n{}", signature.text.name,
           signature.text.is_template ? text("<{}>", join(arguments, ", ")) : "", problem.arguments,
           extent_line(signature, problem, values), shared_line(geometry, problem));
  return variant;
}

std::string constant_advice(const Signature& signature, const Outline& outline) {
  std::string advice;
  for (const std::string& symbol : outline.constant_memory) {
    if (std::ranges::contains(signature.text.body, symbol))
      advice += text("      #   - {{copy: BUFFER, to: {{symbol: {}}}}}\n", symbol);
  }
  return advice.empty()
             ? ""
             : "      # setup:  # Constant memory holds zeros until a buffer of its size is copied there.\n" +
                   advice;
}

std::string reference_advice(const std::vector<VariantDraft>& variants, const Problem& problem) {
  const auto plain = std::ranges::find_if(variants, sounds_plain, &VariantDraft::name);
  Tokens arguments = lex(problem.arguments).code;
  std::erase_if(arguments, [](const std::string& token) { return !is_name(token) || token == "struct"; });
  return text(
      "    # on_cpu:  # extern \"C\" int expected(void* const* args, void* stream), which returns 0\n"
      "    #   device: cpu\n"
      "    #   default: false\n"
      "    #   source: expected.cpp  # args[i] is a buffer, or points to an int64_t or a double\n"
      "    #   steps: [{{call: expected, args: [{}]}}]\n"
      "  # Answers are unverified until `reference` names a variant whose outputs all cases must match:\n"
      "  # one above at its default settings, a simpler kernel that you add, or on_cpu.\n"
      "  # reference: [{}]\n"
      "  # tolerance: {{rel: 1e-5, abs: 1e-5 * rms}}\n",
      join(arguments, ", "), (plain != variants.end() ? *plain : variants[0]).name);
}

std::string sweeps_of(const std::vector<VariantDraft>& variants) {
  std::vector<Line> each;
  each.reserve(variants.size());
  for (const VariantDraft& variant : variants)
    each.push_back(
        {variant.name, variant.blocks.empty() ? "{}" : text("{{launch: {{block: [{}]}}}}", variant.blocks)});
  const bool alike = std::ranges::all_of(each, [&](const Line& line) { return line.value == each[0].value; });
  std::string yaml = alike ? "" : section(0, "variants", each);
  if (alike && !variants[0].blocks.empty())
    yaml = text("launch:\n  block: [{}]  # A list is a sweep.\n", variants[0].blocks);
  for (const VariantDraft& variant : variants) {
    if (!variant.params.empty())
      return yaml + text("# params:\n#   {}: [1, 2, 4]\n", variant.params.back().name);
  }
  return yaml;
}

}  // namespace

std::string draft_experiment(const std::vector<Signature>& signatures, const Outline& outline,
                             const std::string& source) {
  const Problem problem = problem_of(signatures, outline);
  std::string yaml =
      "# Written by `runner init`. Types are the compiler's; sizes, counts, data and launch shapes are "
      "guesses.\n"
      "kernel:\n" +
      section(2, "sizes", problem.sizes, "defaults") + section(2, "let", problem.lets) +
      section(2, "buffers", problem.buffers,
              "`inout` is restored before each sample; use `out` for one that is only written") +
      "  # bytes: ...  # what one sample reads and writes, for a GB/s column; likewise `flops`\n"
      "  variants:\n";
  std::vector<VariantDraft> variants;
  for (const Signature& signature : signatures)
    yaml += variants.emplace_back(draft_variant(signature, problem, source)).yaml +
            constant_advice(signature, outline);
  yaml += reference_advice(variants, problem) + sweeps_of(variants);
  if (problem.sizes.empty()) return yaml;
  return yaml + text("# sizes:\n#   {0}: [{1}, 2 * {1}]\n", problem.sizes[0].name, problem.sizes[0].value);
}

}  // namespace runner::init
