# For scripts that simulate their inputs, and keep them in the folder that is their second argument.
checkout=$(dirname "$(readlink -f "$0")")/..
lundframe=$checkout/scripts/lundframe
cores=$(getconf _NPROCESSORS_ONLN)
work=${2:-$checkout/build/samples}
mkdir -p "$work"

# simulate PROCESS PT_MIN SEED JETS [OPTION...]: makes the file if it is not there, and prints its name.
simulate() (
  file=$work/$1_$2_$3.root process=$1 pt=$2 seed=$3 jets=$4
  shift 4
  [ -e "$file" ] || "$lundframe" simulate "$process" --pt-min "$pt" --seed "$seed" --jets "$jets" "$@" \
    --threads "$cores" --output "$file" >&2 || exit
  echo "$file"
)
