# shellcheck shell=bash
# Builds another revision of loa to compare with. Source it from the repository's root.

# shellcheck source=.ci/env.sh
source .ci/env.sh

# Version 0.1, which the published figures are measured against.
# shellcheck disable=SC2034
RELEASE=eb15d3c

# Prints the path of the binary of a git revision, building it the first time.
loa_of() {
    local commit folder
    commit=$(git rev-parse --verify "$1^{commit}") || return
    folder=$LOA_CACHE/revisions/$commit
    if [[ ! -x $folder/loa ]]; then
        mkdir -p "$folder/source"
        # New times on the files keep cargo from taking another revision's build for this one's.
        git archive "$commit" | tar --extract --touch --directory "$folder/source" || return
        (cd "$folder/source" && cargo build --release --locked --target-dir "$LOA_CACHE/revisions/target" >&2) || return
        cp "$LOA_CACHE/revisions/target/release/loa" "$folder/loa"
    fi
    echo "$folder/loa"
}
