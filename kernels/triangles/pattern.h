#pragma once

enum class Pattern { set, move };

// PATTERN is the size `pattern`, so any other word fails to compile rather than time the wrong job.
constexpr bool kMove = Pattern::PATTERN == Pattern::move;
