# Made by `pacbound completions`.
_pacbound() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words= files=
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}
  if ((COMP_CWORD == 1)); then
    words='bound learn predict certify vcdim nfl sample simulate list man completions --help --version'
  elif [[ ${COMP_WORDS[1]} == bound ]]; then
    case $before in
      --class) words='and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace ball polygon polynomial stump sine network' ;;
      -d|--features) words='' ;;
      -k|--depth) words='' ;;
      --layers) words='' ;;
      --size) words='' ;;
      --bits) words='' ;;
      --vc) words='' ;;
      --growth) words='' ;;
      -m|--samples) words='' ;;
      --eps|--epsilon) words='' ;;
      --delta) words='' ;;
      --confidence) words='' ;;
      --guarantee) words='error excess gap two-sided' ;;
      --errors) words='' ;;
      --train-error) words='' ;;
      --kl) words='' ;;
      --true-error) words='' ;;
      --power) words='' ;;
      --theorem) words='best blumer blumer-exact binomial kl hoeffding erm erm-uniform erm-chernoff behw behw-growth mitchell anthony-bartlett ghost hypergeometric vapnik-relative vc parrondo devroye rademacher-penalty massart vapnik vc-erm erm-growth erm-gap box-strips scenario compression stable-compression hanneke pac-bayes-kl mcallester ehkv two-point hard-instance agnostic-vc coin' ;;
      --digits) words='' ;;
      --batch) files=1 ;;
      --format) words='text json csv latex' ;;
      --plot-file) files=1 ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--class -d --features -k --depth --layers --size --bits --vc --growth -m --samples --eps --epsilon --delta --confidence --guarantee --agnostic --errors --train-error --kl --true-error --power --theorem --digits --all --explain --batch --format -q --quiet --plot --plot-file --header --no-header --delimiter --decimal --missing --encoding --help'; else words=''; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == learn ]]; then
    case $before in
      --class) words='auto and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace ball polygon polynomial stump sine network' ;;
      -k|--depth) words='' ;;
      --label) words='' ;;
      --positive) words='' ;;
      --ignore) words='' ;;
      --categorical) words='' ;;
      --delta) words='' ;;
      --confidence) words='' ;;
      --eps|--epsilon) words='' ;;
      --holdout) words='' ;;
      --test) files=1 ;;
      --save) files=1 ;;
      --time-limit) words='' ;;
      --seed) words='' ;;
      --digits) words='' ;;
      --format) words='text json csv latex' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--class -k --depth --label --positive --ignore --categorical --delta --confidence --eps --epsilon --holdout --test --save --time-limit --seed --digits --format -q --quiet --header --no-header --delimiter --decimal --missing --encoding --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == predict ]]; then
    case $before in
      --format) words='text json csv latex' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--format -q --quiet --header --no-header --delimiter --decimal --missing --encoding --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == certify ]]; then
    case $before in
      --label) words='' ;;
      --prediction) words='' ;;
      --tried) words='' ;;
      --delta) words='' ;;
      --confidence) words='' ;;
      --eps|--epsilon) words='' ;;
      --digits) words='' ;;
      --format) words='text json csv latex' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--label --prediction --tried --delta --confidence --eps --epsilon --digits --format -q --quiet --header --no-header --delimiter --decimal --missing --encoding --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == vcdim ]]; then
    case $before in
      --class) words='and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace ball polygon polynomial stump sine network' ;;
      -d|--features) words='' ;;
      -k|--depth) words='' ;;
      --layers) words='' ;;
      --points) files=1 ;;
      --growth-table) words='' ;;
      --ignore) words='' ;;
      --time-limit) words='' ;;
      --format) words='text json csv latex' ;;
      --plot-file) files=1 ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--class -d --features -k --depth --layers --points --transpose --growth-table --explain --ignore --time-limit --format -q --quiet --plot --plot-file --header --no-header --delimiter --decimal --missing --encoding --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == nfl ]]; then
    case $before in
      --domain) words='' ;;
      -d|--features) words='' ;;
      -m|--samples) words='' ;;
      --learner) words='nearest majority always-zero and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace ball polygon polynomial stump sine network' ;;
      -k|--depth) words='' ;;
      --method) words='enumerated closed-form sampled' ;;
      --trials) words='' ;;
      --time-limit) words='' ;;
      --seed) words='' ;;
      --digits) words='' ;;
      --format) words='text json csv latex' ;;
      --plot-file) files=1 ;;
      *) if [[ $word == -* ]]; then words='--domain -d --features -m --samples --learner -k --depth --method --trials --time-limit --seed --digits --format -q --quiet --plot --plot-file --help'; else words=''; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == sample ]]; then
    case $before in
      --class) words='and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace ball polygon polynomial stump sine network' ;;
      -d|--features) words='' ;;
      -k|--depth) words='' ;;
      --target) words='' ;;
      --noise) words='' ;;
      --distribution) words='balanced uniform hard' ;;
      --seed) words='' ;;
      -m|--samples) words='' ;;
      --eps|--epsilon) words='' ;;
      --format) words='text json csv latex' ;;
      *) if [[ $word == -* ]]; then words='--class -d --features -k --depth --target --noise --distribution --seed -m --samples --eps --epsilon --format -q --quiet --help'; else words=''; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == simulate ]]; then
    case $before in
      --class) words='and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace ball polygon polynomial stump sine network' ;;
      -d|--features) words='' ;;
      -k|--depth) words='' ;;
      --target) words='' ;;
      --noise) words='' ;;
      --distribution) words='balanced uniform hard' ;;
      --seed) words='' ;;
      -m|--samples) words='' ;;
      --eps|--epsilon) words='' ;;
      --delta) words='' ;;
      --confidence) words='' ;;
      --trials) words='' ;;
      --learner) words='default worst-consistent' ;;
      --population) files=1 ;;
      --label) words='' ;;
      --positive) words='' ;;
      --ignore) words='' ;;
      --categorical) words='' ;;
      --jobs) words='' ;;
      --time-limit) words='' ;;
      --format) words='text json csv latex' ;;
      --plot-file) files=1 ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--class -d --features -k --depth --target --noise --distribution --seed -m --samples --eps --epsilon --delta --confidence --trials --learner --population --label --positive --ignore --categorical --jobs --time-limit --format -q --quiet --plot --plot-file --header --no-header --delimiter --decimal --missing --encoding --help'; else words=''; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == list ]]; then
    case $before in
      --format) words='text json csv latex' ;;
      *) if [[ $word == -* ]]; then words='--format -q --quiet --help'; else words='classes theorems'; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == man ]]; then
    case $before in
      *) if [[ $word == -* ]]; then words='--help'; else words='bound certify completions learn list man nfl predict sample simulate vcdim pacbound formats classes python speed theorems tutorial'; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == completions ]]; then
    case $before in
      *) if [[ $word == -* ]]; then words='--help'; else words='bash zsh fish'; fi ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
  if [[ $files ]]; then compopt -o default; fi
}
complete -F _pacbound pacbound
