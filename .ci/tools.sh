# Sourced by .ci/run, .ci/full and bindings/check. Each function does nothing when its tools are already there.

# Installs the Debian packages that are missing.
need_packages() {
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Installs Python packages into a virtual environment under target/, and names its interpreter to the tests.
need_python() {
    export THRONG_TEST_PYTHON=$PWD/target/venv/bin/python
    [[ -x $THRONG_TEST_PYTHON ]] || python3 -m venv target/venv
    "$THRONG_TEST_PYTHON" -m pip install -q --disable-pip-version-check "$@"
}

# Installs conda-forge packages into a folder of their own.
need_conda() {
    [[ -d $1/conda-meta ]] || micromamba create -q -y -p "$1" -c conda-forge "${@:2}"
}

# Names the folder of real maps, grids and trajectories to the tests.
need_test_data() {
    local folder=${THRONG_TEST_DATA:-../shared/data}
    if [[ ! -d $folder ]]; then
        echo "There is no test data in $folder: set THRONG_TEST_DATA to the folder that holds it." >&2
        return 1
    fi
    THRONG_TEST_DATA=$(cd "$folder" && pwd)
    export THRONG_TEST_DATA
}

# Prints a heading, runs a command, and says how long it took.
step() {
    local began=$SECONDS
    echo "== $*"
    "$@"
    echo "== took $((SECONDS - began)) s"
}
