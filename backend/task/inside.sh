# Runs inside the sandbox, at the top of a task's copy: sh -c SCRIPT sh MODE BASE_REF START [ARGUMENT...].
# Its records end in a zero byte. The modes that only look write to a temporary folder, since the copy may be mounted read-only.
set -eu
mode=$1 base=$2 start=$3
shift 3
unset CDPATH GIT_INDEX_FILE GIT_COMMON_DIR GIT_NAMESPACE
export LC_ALL=C GIT_DIR="$PWD/.git" GIT_WORK_TREE="$PWD" GIT_LITERAL_PATHSPECS=1 GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=''
git() {
	command git -c core.fsmonitor= -c core.splitIndex=false -c core.safecrlf=false -c core.hooksPath=/dev/null -c commit.gpgSign=false \
		-c gc.auto=0 -c maintenance.auto=false -c advice.addEmbeddedRepo=false "$@"
}
if ! command git --version >/dev/null 2>&1; then echo "the sandbox's image has no git" >&2 && exit 1; fi
if ! git config user.email >/dev/null; then
	export GIT_AUTHOR_NAME=Paddock GIT_AUTHOR_EMAIL=paddock@localhost GIT_COMMITTER_NAME=Paddock GIT_COMMITTER_EMAIL=paddock@localhost
fi
base=$(git rev-parse -q --verify "$base^{commit}") || base=$start
temporary=$(mktemp -d)
trap 'rm -rf "$temporary"' EXIT
# Git adds big files to one pack, which for thousands takes half as long as a file for each.
one_pack=core.bigFileThreshold=0

# snapshot sets tree to all files as they are now, and fork to the newest commit of the base that the task has.
# Given a path, it need get only that one right, which spares it from reading thousands of new files.
snapshot() {
	fork=$(git merge-base HEAD "$base" "$start") || fork=$start
	# The files of an unfinished merge have the base's changes already.
	if [ "$(git rev-parse -q --verify MERGE_HEAD)" = "$base" ]; then fork=$base; fi
	mkdir -p "$temporary/objects/info" "$temporary/objects/pack"
	ln -s "$GIT_DIR/objects" "$temporary/borrowed"
	echo "$temporary/borrowed" >"$temporary/objects/info/alternates"
	if [ -f "$GIT_DIR/index" ]; then cp -p "$GIT_DIR/index" "$temporary/index"; fi
	export GIT_OBJECT_DIRECTORY="$temporary/objects"
	if [ $# = 0 ] || ! tree=$(tree_with "$1" 2>/dev/null); then tree=$(tree_with); fi
}

tree_with() {
	export GIT_INDEX_FILE="$temporary/index"
	git -c core.compression=0 -c core.fsync=none -c "$one_pack" add --all -- "$@" >&2 && git write-tree --missing-ok
}

# conflicts ends the script with the files that are in conflict, if there are any.
conflicts() {
	if [ -n "$(git ls-files --unmerged)" ]; then
		printf 'conflicts\0'
		git ls-files --unmerged -z
		exit
	fi
}

# commit commits all that is not, with the input as its message. It takes the tree that was reviewed, or nothing.
commit() {
	cat >"$temporary/message"
	conflicts
	if [ -d "$GIT_DIR/rebase-merge" ] || [ -d "$GIT_DIR/rebase-apply" ]; then printf 'rebase\0' && exit; fi
	if [ -n "$1" ] && [ "$(snapshot && echo "$tree")" != "$1" ]; then printf 'changed\0' && exit; fi
	git -c "$one_pack" add --all
	if [ -f "$GIT_DIR/MERGE_HEAD" ]; then
		git commit --quiet --no-edit --cleanup=strip >&2
	elif [ "$(git write-tree --missing-ok)" != "$(git rev-parse 'HEAD^{tree}')" ]; then
		git commit --quiet --file "$temporary/message" >&2
	fi
}

# side writes a file's size or -1, and then its content unless that is over the limit.
side() {
	if [ "$(git cat-file -t "$1" 2>/dev/null)" != blob ]; then printf '%s\0' -1 && return; fi
	git cat-file blob "$1" >"$temporary/side"
	size=$(($(wc -c <"$temporary/side")))
	printf '%s\0' "$size"
	if [ "$size" -le "$2" ]; then cat "$temporary/side"; fi
}

case $mode in
begin)
	git cat-file -e "$start^{commit}"
	# Else each look at the task would read every file.
	git update-index -q --refresh
	;;
look)
	snapshot
	printf '%s\0' "$tree" "$(git rev-parse 'HEAD^{tree}')" \
		"$(git rev-list --count HEAD --not "$base" "$start")" "$(git rev-list --count "$base" --not HEAD)"
	git log -z --max-count=1000 --no-show-signature --format='%H %s' HEAD --not "$base" "$start" --
	printf '\0'
	git ls-files --unmerged -z
	printf '\0'
	git diff-tree -r -z --raw --numstat --no-abbrev --find-renames "$fork" "$tree"
	;;
sides)
	snapshot "$2"
	side "$fork:$1" "$3"
	side "$tree:$2" "$3"
	;;
revert)
	fork=$(snapshot "$1" && echo "$fork")
	for path; do
		if git cat-file -e "$fork:$path" 2>/dev/null; then
			git checkout --quiet "$fork" -- "$path"
		else
			git rm --quiet --cached --force --ignore-unmatch -- "$path"
			rm -f "./$path"
		fi
	done
	;;
commit)
	commit "$1"
	printf 'done\0%s\0' "$(git rev-parse HEAD)"
	;;
merge)
	conflicts
	lacks=$(git rev-list --count "$base" --not HEAD)
	if [ "$lacks" != 0 ]; then
		commit ""
		if ! git merge --quiet --ff --no-edit --no-overwrite-ignore -m "$1" "$base" >"$temporary/said" 2>&1; then
			conflicts
			cat "$temporary/said" >&2
			exit 1
		fi
	fi
	printf 'done\0%s\0' "$lacks"
	;;
esac
