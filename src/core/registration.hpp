#pragma once

/// The `Entry` that `function` returns, for a registry's list. This also declares the function, so
/// that the line in the list is all that its file needs. Use it outside any unnamed namespace.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define GRAMTILE_ENTRY(Entry, function) \
  [] {                                  \
    extern Entry function();            \
    return function();                  \
  }()
// NOLINTEND(bugprone-macro-parentheses)
