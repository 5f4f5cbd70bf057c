# Made by `pacbound completions`.
_pacbound() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words= files=
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}
  if ((COMP_CWORD == 1)); then
    words='bound forecast learn predict export certify vcdim nfl sample simulate list man completions --help --version'
  elif [[ ${COMP_WORDS[1]} == bound ]]; then
    case $before in
      --class) words='and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace ball polygon polynomial stump sine network linear-regression' ;;
      --size) words='' ;;
      --vc) words='' ;;
      -d|--features) words='' ;;
      -k|--depth) words='' ;;
      -m|--samples) words='' ;;
      --eps|--epsilon) words='' ;;
      --delta) words='' ;;
      --textbook) words='mitchell kearns-vazirani abu-mostafa shalev-shwartz mohri' ;;
      --bits) words='' ;;
      --growth) words='' ;;
      --rule) words='' ;;
      --layers) words='' ;;
      --labels) words='' ;;
      --guarantee) words='error excess gap two-sided' ;;
      --confidence) words='' ;;
      --errors) words='' ;;
      --train-error) words='' ;;
      --best-error) words='' ;;
      --noise) words='' ;;
      --range) words='' ;;
      --theorem) words='best blumer blumer-exact binomial kl hoeffding erm erm-uniform erm-chernoff binomial-interval erm-split behw behw-growth mitchell anthony-bartlett ghost hypergeometric vapnik-relative vc parrondo devroye rademacher-penalty massart vapnik vc-erm erm-growth weighted-ghost sweep ghost-gap erm-gap box-strips scenario compression stable-compression stable-thinning hanneke survivors empty-cells threshold-union majority-cells pac-bayes-kl mcallester rademacher margin mistake-bound angluin-laird noise-chernoff ehkv two-point hard-instance agnostic-vc coin assouad gaps short-chains parity-list' ;;
      --rademacher) words='' ;;
      --empirical-rademacher) words='' ;;
      --margin) words='' ;;
      --radius) words='' ;;
      --mistakes) words='' ;;
      --kl) words='' ;;
      --true-error) words='' ;;
      --at-least) words='' ;;
      --metric) words='error recall specificity' ;;
      --prevalence) words='' ;;
      --difference) words='' ;;
      --disagreement) words='' ;;
      --power) words='' ;;
      --format) words='text json csv latex markdown' ;;
      --digits) words='' ;;
      --plot-file) files=1 ;;
      --title) words='' ;;
      --plot-size) words='' ;;
      --batch) files=1 ;;
      --input-format) words='csv jsonl json xlsx parquet arff libsvm' ;;
      --sheet) words='' ;;
      --records) words='' ;;
      --where) words='' ;;
      --skip) words='' ;;
      --header-rows) words='' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --not-missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--class --size --vc -d --features -k --depth -m --samples --eps --epsilon --delta --agnostic --textbook --explain --all --bits --growth --rule --layers --labels --guarantee --confidence --errors --train-error --best-error --noise --range --theorem --rademacher --empirical-rademacher --margin --radius --mistakes --kl --true-error --at-least --metric --prevalence --difference --disagreement --power --format -q --quiet --digits --plot --plot-file --title --plot-size --linear --batch --as-given --input-format --sheet --records --where --skip --header --no-header --header-rows --no-quotes --delimiter --decimal --missing --not-missing --encoding --exact-labels --loose-labels --help'; else words=''; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == forecast ]]; then
    case $before in
      --label) words='' ;;
      --eps|--epsilon) words='' ;;
      --at-least) words='' ;;
      --price) words='' ;;
      -m|--samples) words='' ;;
      --learner) words='auto logistic forest boosting neighbors network' ;;
      --curve) files=1 ;;
      -d|--features) words='' ;;
      --prevalence) words='' ;;
      --auc) words='' ;;
      --r2) words='' ;;
      --task) words='classify regress' ;;
      --positive) words='' ;;
      --ignore) words='' ;;
      --categorical) words='' ;;
      --jobs) words='' ;;
      --time-limit) words='' ;;
      --seed) words='' ;;
      --sizes) words='' ;;
      --score) words='' ;;
      --loss) words='' ;;
      --test-rows) words='' ;;
      --delta) words='' ;;
      --confidence) words='' ;;
      --group) words='' ;;
      --time) words='' ;;
      --count) words='' ;;
      --format) words='text json csv latex markdown' ;;
      --plot-file) files=1 ;;
      --title) words='' ;;
      --plot-size) words='' ;;
      --input-format) words='csv jsonl json xlsx parquet arff libsvm' ;;
      --sheet) words='' ;;
      --records) words='' ;;
      --where) words='' ;;
      --skip) words='' ;;
      --header-rows) words='' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --not-missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--label --eps --epsilon --at-least --price -m --samples --learner --curve -d --features --prevalence --auc --r2 --balanced --task --positive --ignore --categorical --jobs --time-limit --seed --sizes --score --loss --test-rows --delta --confidence --group --time --independent --count --as-given --format -q --quiet --plot --plot-file --title --plot-size --input-format --sheet --records --where --skip --header --no-header --header-rows --no-quotes --delimiter --decimal --missing --not-missing --encoding --exact-labels --loose-labels --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == learn ]]; then
    case $before in
      --class) words='auto and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace stump scorecard' ;;
      -k|--depth) words='' ;;
      --label) words='' ;;
      --save) files=1 ;;
      --ignore) words='' ;;
      --max-tests) words='' ;;
      --eps|--epsilon) words='' ;;
      --holdout) words='' ;;
      --test) files=1 ;;
      --cost) words='' ;;
      --positive) words='' ;;
      --categorical) words='' ;;
      --time-limit) words='' ;;
      --seed) words='' ;;
      --delta) words='' ;;
      --confidence) words='' ;;
      --digits) words='' ;;
      --task) words='classify regress' ;;
      --coverage) words='' ;;
      --range) words='' ;;
      --group) words='' ;;
      --time) words='' ;;
      --count) words='' ;;
      --format) words='text json csv latex markdown' ;;
      --plot-file) files=1 ;;
      --title) words='' ;;
      --plot-size) words='' ;;
      --input-format) words='csv jsonl json xlsx parquet arff libsvm' ;;
      --sheet) words='' ;;
      --records) words='' ;;
      --where) words='' ;;
      --skip) words='' ;;
      --header-rows) words='' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --not-missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--class -k --depth --label --save --ignore --max-tests --balanced --eps --epsilon --holdout --test --explain --cost --positive --categorical --time-limit --seed --delta --confidence --digits --task --coverage --range --group --time --independent --count --as-given --format -q --quiet --plot --plot-file --title --plot-size --input-format --sheet --records --where --skip --header --no-header --header-rows --no-quotes --delimiter --decimal --missing --not-missing --encoding --exact-labels --loose-labels --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == predict ]]; then
    case $before in
      --format) words='text json csv latex markdown' ;;
      --input-format) words='csv jsonl json xlsx parquet arff libsvm' ;;
      --sheet) words='' ;;
      --records) words='' ;;
      --where) words='' ;;
      --skip) words='' ;;
      --header-rows) words='' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --not-missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--scores --as-given --format -q --quiet --input-format --sheet --records --where --skip --header --no-header --header-rows --no-quotes --delimiter --decimal --missing --not-missing --encoding --exact-labels --loose-labels --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == export ]]; then
    case $before in
      --to) words='sql python dot' ;;
      --dialect) words='portable sqlite duckdb postgres mysql' ;;
      --decimal) words='. ,' ;;
      --format) words='text json csv latex markdown' ;;
      *) if [[ $word == -* ]]; then words='--to --dialect --decimal --format -q --quiet --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == certify ]]; then
    case $before in
      --label) words='' ;;
      --prediction) words='' ;;
      --score) words='' ;;
      --loss) words='' ;;
      --range) words='' ;;
      --metric) words='error accuracy balanced-error recall sensitivity specificity precision ppv npv f1 macro-f1 cost auc brier mae rmse diagnostic' ;;
      --by) words='' ;;
      --at-least) words='' ;;
      --at-most) words='' ;;
      -m|--samples) words='' ;;
      --errors) words='' ;;
      --tried) words='' ;;
      --delta) words='' ;;
      --confidence) words='' ;;
      --positive) words='' ;;
      --prevalence) words='' ;;
      --cost) words='' ;;
      --task) words='classify regress' ;;
      --coverage) words='' ;;
      --probability) words='' ;;
      --cut) words='' ;;
      --false-positive-rate) words='' ;;
      --eps|--epsilon) words='' ;;
      --baseline) words='' ;;
      --tolerance) words='' ;;
      --seed) words='' ;;
      --model) words='' ;;
      --item) words='' ;;
      --only) words='' ;;
      --group) words='' ;;
      --time) words='' ;;
      --count) words='' ;;
      --digits) words='' ;;
      --format) words='text json csv latex markdown' ;;
      --plot-file) files=1 ;;
      --title) words='' ;;
      --plot-size) words='' ;;
      --input-format) words='csv jsonl json xlsx parquet arff libsvm' ;;
      --sheet) words='' ;;
      --records) words='' ;;
      --where) words='' ;;
      --skip) words='' ;;
      --header-rows) words='' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --not-missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--label --prediction --score --loss --range --metric --by --at-least --at-most -m --samples --errors --tried --delta --confidence --positive --prevalence --cost --task --coverage --probability --cut --false-positive-rate --eps --epsilon --baseline --tolerance --sequential --seed --model --item --only --missing-as-worst --group --time --independent --count --as-given --digits --format -q --quiet --plot --plot-file --title --plot-size --input-format --sheet --records --where --skip --header --no-header --header-rows --no-quotes --delimiter --decimal --missing --not-missing --encoding --exact-labels --loose-labels --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == vcdim ]]; then
    case $before in
      --class) words='and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace ball polygon polynomial stump sine network' ;;
      -d|--features) words='' ;;
      -k|--depth) words='' ;;
      --rule) words='' ;;
      --vc) words='' ;;
      -m|--samples) words='' ;;
      --points) files=1 ;;
      --layers) words='' ;;
      --size) words='' ;;
      --ignore) words='' ;;
      --growth-table) words='' ;;
      --seed) words='' ;;
      --time-limit) words='' ;;
      --digits) words='' ;;
      --format) words='text json csv latex markdown' ;;
      --plot-file) files=1 ;;
      --title) words='' ;;
      --plot-size) words='' ;;
      --input-format) words='csv jsonl json xlsx parquet arff libsvm' ;;
      --sheet) words='' ;;
      --records) words='' ;;
      --where) words='' ;;
      --skip) words='' ;;
      --header-rows) words='' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --not-missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--class -d --features -k --depth --rule --vc -m --samples --points --explain --layers --size --transpose --ignore --as-given --growth-table --rademacher --littlestone --seed --time-limit --digits --format -q --quiet --plot --plot-file --title --plot-size --input-format --sheet --records --where --skip --header --no-header --header-rows --no-quotes --delimiter --decimal --missing --not-missing --encoding --exact-labels --loose-labels --help'; else files=1; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == nfl ]]; then
    case $before in
      --domain) words='' ;;
      -d|--features) words='' ;;
      -m|--samples) words='' ;;
      --learner) words='nearest majority always-zero and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace stump' ;;
      -k|--depth) words='' ;;
      --method) words='enumerated closed-form sampled' ;;
      --trials) words='' ;;
      --time-limit) words='' ;;
      --seed) words='' ;;
      --digits) words='' ;;
      --format) words='text json csv latex markdown' ;;
      --plot-file) files=1 ;;
      --title) words='' ;;
      --plot-size) words='' ;;
      *) if [[ $word == -* ]]; then words='--domain -d --features -m --samples --learner -k --depth --method --trials --time-limit --seed --digits --format -q --quiet --plot --plot-file --title --plot-size --help'; else words=''; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == sample ]]; then
    case $before in
      --class) words='and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace stump' ;;
      -d|--features) words='' ;;
      -k|--depth) words='' ;;
      --layers) words='' ;;
      -m|--samples) words='' ;;
      --target) words='' ;;
      --noise) words='' ;;
      --distribution) words='balanced uniform hard' ;;
      --seed) words='' ;;
      --eps|--epsilon) words='' ;;
      --format) words='text json csv latex markdown' ;;
      *) if [[ $word == -* ]]; then words='--class -d --features -k --depth --layers -m --samples --target --noise --distribution --seed --eps --epsilon --format -q --quiet --help'; else words=''; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == simulate ]]; then
    case $before in
      --class) words='and-literals monotone-and or-literals k-cnf k-dnf k-term-dnf decision-list parity lookup-table tree threshold interval intervals box halfspace stump' ;;
      -d|--features) words='' ;;
      -k|--depth) words='' ;;
      --layers) words='' ;;
      -m|--samples) words='' ;;
      --eps|--epsilon) words='' ;;
      --delta) words='' ;;
      --confidence) words='' ;;
      --learner) words='default worst-consistent elimination svm gaussian coin tightest nearest-left' ;;
      --best-error) words='' ;;
      --labels) words='' ;;
      --target) words='' ;;
      --noise) words='' ;;
      --distribution) words='balanced uniform hard' ;;
      --seed) words='' ;;
      --trials) words='' ;;
      --jobs) words='' ;;
      --time-limit) words='' ;;
      --population) files=1 ;;
      --label) words='' ;;
      --positive) words='' ;;
      --ignore) words='' ;;
      --categorical) words='' ;;
      --format) words='text json csv latex markdown' ;;
      --plot-file) files=1 ;;
      --title) words='' ;;
      --plot-size) words='' ;;
      --input-format) words='csv jsonl json xlsx parquet arff libsvm' ;;
      --sheet) words='' ;;
      --records) words='' ;;
      --where) words='' ;;
      --skip) words='' ;;
      --header-rows) words='' ;;
      --delimiter) words='' ;;
      --decimal) words='. ,' ;;
      --missing) words='' ;;
      --not-missing) words='' ;;
      --encoding) words='' ;;
      *) if [[ $word == -* ]]; then words='--class -d --features -k --depth --layers -m --samples --eps --epsilon --delta --confidence --learner --best-error --labels --target --noise --distribution --seed --trials --jobs --time-limit --population --label --positive --ignore --categorical --format -q --quiet --plot --plot-file --title --plot-size --input-format --sheet --records --where --skip --header --no-header --header-rows --no-quotes --delimiter --decimal --missing --not-missing --encoding --exact-labels --loose-labels --help'; else words=''; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == list ]]; then
    case $before in
      --format) words='text json csv latex markdown' ;;
      *) if [[ $word == -* ]]; then words='--format -q --quiet --help'; else words='classes theorems'; fi ;;
    esac
  elif [[ ${COMP_WORDS[1]} == man ]]; then
    case $before in
      *) if [[ $word == -* ]]; then words='--help'; else words='bound certify completions export forecast learn list man nfl predict sample simulate vcdim pacbound formats rules tables changelog classes contributing glossary holdout independence python recipes regression speed theorems trees tutorial'; fi ;;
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
