# Completion for prism. The subcommands, flags, verbs and lessons come from the program's own help.
# shellcheck shell=bash

_prism_words() {
    local prism=$1 subcommand=$2 operands=$3 previous=$4 current=$5
    case $previous in
    --method) echo prism rstar reflective cot sc best-of-n tot uct rest rap mcts-rag ;;
    --prm) echo none auto arith judge classes pooling plusminus vote debate features ;;
    --set) "$prism" --plain --no-session --no-bank <<<'help set' | sed -n 's/^  \([a-z-]\+\) .*/\1=/p' ;;
    --stage) echo sdpo classes sft contrasts ;;
    --pairing) echo sides paper ;;
    --split) echo train validation ;;
    --kind) echo heuristic fallacy ;;
    --domain) echo navigation ;;
    *)
        if [[ $current == -* ]]; then
            "$prism" --help | sed -n 's/^  \(-[a-z-]\+\).*/\1/p'
        elif ((operands == 0)) && ! _prism_takes_value "$prism" "$previous"; then
            case $subcommand in
            "") "$prism" --help | sed -n 's/^  prism \([a-z]\+\).*/\1/p' ;;
            memory) "$prism" memory help | sed -n 's/^  prism memory \([a-z]\+\).*/\1/p' ;;
            teach) "$prism" teach --plain </dev/null | sed -n 's/^\([a-z]\+\)  .*/\1/p' ;;
            export) echo json text dot html sdpo classes sft contrasts ;;
            train) echo prm policy ;;
            esac
        fi
        ;;
    esac
}

_prism_takes_value() {
    [[ $2 == -* ]] && "$1" --help | grep -q -- "^  $2 [A-Za-z]"
}

_prism() {
    local prism=${1/#\~/$HOME} current=$2 previous=$3 subcommand="" operands=0 at word
    for ((at = 1; at < COMP_CWORD; at++)); do
        word=${COMP_WORDS[at]}
        if [[ $word == = ]] || _prism_takes_value "$prism" "$word"; then
            ((at++))
        elif [[ $word != -* && $subcommand ]]; then
            ((operands++))
        elif [[ $word != -* ]]; then
            subcommand=$word
        fi
    done
    word=$(_prism_words "$prism" "$subcommand" "$operands" "$previous" "$current" 2>/dev/null)
    mapfile -t COMPREPLY < <(compgen -W "$word" -- "$current")
    if [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _prism prism
