# Runs inside the sandbox, at the top of a copy, to take in the person's commits:
# sh -c SCRIPT sh part OFFSET, for each part of a pack, and then sh -c SCRIPT sh take BRANCH TIP REF PARTIAL WITH_FILES.
set -eu
unset GIT_INDEX_FILE GIT_COMMON_DIR GIT_NAMESPACE
export LC_ALL=C GIT_DIR="$PWD/.git" GIT_WORK_TREE="$PWD"
git() { command git -c core.fsmonitor= -c core.hooksPath=/dev/null "$@"; }
pack=$GIT_DIR/objects/tmp_paddock_sent

if [ "$1" = part ]; then
	if [ "$2" = 0 ]; then rm -f "$pack"; fi
	cat >>"$pack"
	exit
fi
branch=refs/heads/$2 tip=$3 ref=$4
trap 'rm -f "$pack"' EXIT
if [ "$5" = true ]; then
	# Hidden content was left out, which git expects only of a partial clone.
	git config extensions.partialclone >/dev/null || git config extensions.partialclone hidden-by-paddock
	git index-pack --stdin --promisor <"$pack" >/dev/null
	# A merge leaves such a file unwritten only in a sparse checkout. The input has their paths.
	patterns=$GIT_DIR/info/sparse-checkout
	mkdir -p "$GIT_DIR/info"
	git config --bool core.sparseCheckout | grep -q true || echo '/*' >"$patterns"
	{ git ls-files -v -z | tr '\0' '\n' | sed -n 's/^S //p' && tr '\0' '\n'; } | sed 's/[][*?\\ ]/\\&/g; s|^|!/|' | sort -u >>"$patterns"
	git config core.sparseCheckout true
	git config core.sparseCheckoutCone false
	git config sparse.expectFilesOutsideOfPatterns true
else
	git index-pack --stdin <"$pack" >/dev/null
fi
last=$(git rev-parse -q --verify "$ref") || last=
git update-ref "$ref" "$tip"

old=$(git rev-parse -q --verify "$branch") || old=
if [ -n "$old" ] && [ "$old" != "$last" ] && ! git merge-base --is-ancestor "$old" "$tip"; then exit 0; fi
if [ "$(git symbolic-ref -q HEAD)" = "$branch" ]; then
	if [ "$6" != true ] || [ -f "$GIT_DIR/MERGE_HEAD" ] || ! git read-tree -m -i "$old" "$tip" 2>/dev/null; then exit 0; fi
fi
git update-ref "$branch" "$tip" "$old"
