# shellcheck shell=bash
# Bash completion for gramtile. Commands and flags come from its help, and anything else is a file.

_gramtile() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[A-Za-z-]*\).*/\2/p')
  else
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
      awk -v flag="$3" '$1 == flag && $2 ~ /\|/ { print $2 }' | tr '|' '\n' | grep '^[a-z]')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _gramtile gramtile
