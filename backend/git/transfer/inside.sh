# Runs inside the sandbox, at the top of a copy: sh -c SCRIPT sh list|log|pack GIT_FOLDER.
# It writes only to a temporary folder, since the copy may be mounted read-only.
set -eu
mode=$1 repository=$PWD/$2
unset CDPATH GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_NAMESPACE
export LC_ALL=C GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null GIT_NO_REPLACE_OBJECTS=1 GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=
export GIT_AUTHOR_NAME=Paddock GIT_AUTHOR_EMAIL=paddock@localhost GIT_COMMITTER_NAME=Paddock GIT_COMMITTER_EMAIL=paddock@localhost
git() { command git -c core.fsmonitor= -c core.splitIndex=false -c core.safecrlf=false -c core.hooksPath=/dev/null "$@"; }
command git --version >/dev/null

if [ -d "$repository/objects" ]; then
	common=$repository
else
	# A pointer. What it names in the copy is looked at under its own name.
	common=$(git --git-dir="$repository" rev-parse --git-common-dir 2>/dev/null) || exit 0
	common=$(cd "$common" && pwd -P)
	case $common/ in "$(pwd -P)"/*) exit 0 ;; esac
fi
top=$(pwd -P)
temporary=$(mktemp -d)
trap 'rm -rf "$temporary"' EXIT
mkdir -p "$temporary/objects/info"
ln -s "$common/objects" "$temporary/borrowed"
echo "$temporary/borrowed" >"$temporary/objects/info/alternates"
export GIT_DIR="$common" GIT_OBJECT_DIRECTORY="$temporary/objects"
# Not the one in the settings, which may be gone.
export GIT_WORK_TREE="$temporary"

# commit makes the same commit of the same tree each time, so that it is known once it has come back.
commit() (
	date=1000000000
	if [ -n "$parent" ]; then date=$(git log -1 --no-show-signature --format=%ct "$parent" --); fi
	export GIT_AUTHOR_DATE="@$date +0000" GIT_COMMITTER_DATE="@$date +0000"
	git commit-tree --no-gpg-sign ${parent:+-p "$parent"} -m "$2" "$1"
)

# checkout takes a git folder, its files or nothing, and the prefix of its names.
checkout() (
	export GIT_DIR="$1" GIT_INDEX_FILE="$temporary/index"
	files=$2 name=$3
	parent=$(git rev-parse -q --verify HEAD) || parent=
	if [ -n "$parent" ]; then echo "commit $parent ${name}HEAD"; fi
	for file in MERGE_HEAD MERGE_AUTOSTASH rebase-merge/orig-head rebase-merge/autostash rebase-apply/orig-head rebase-apply/autostash; do
		if [ -f "$1/$file" ]; then awk -v name="$name$file" '{ print "commit", $1, name }' "$1/$file"; fi
	done
	if [ -n "$name" ]; then git for-each-ref --format="%(objecttype) %(objectname) ${name}%(refname)" refs/worktree; fi

	rm -f "$GIT_INDEX_FILE" "$temporary/resolved"
	if [ -f "$1/index" ]; then cp -p "$1/index" "$GIT_INDEX_FILE"; fi
	if [ -n "$files" ]; then
		cd "$files"
		export GIT_WORK_TREE="$PWD"
	fi
	# Staged content that is in neither the last commit nor the file.
	git diff --cached --raw --no-abbrev --no-renames --ignore-submodules >"$temporary/staged"
	if [ -s "$temporary/staged" ]; then
		git diff --raw --no-abbrev --no-renames --ignore-submodules >"$temporary/edited"
		only=$(awk 'FILENAME == ARGV[1] { edited[$3]; next } $4 in edited && $4 !~ /^0+$/ { printf " %s", $4 }' "$temporary/edited" "$temporary/staged")
		if [ -n "$only" ]; then
			git ls-files --stage >"$temporary/entries"
			tree=$(
				export GIT_INDEX_FILE="$temporary/resolved"
				awk '$3 == 0 || $3 == 2 { sub(/ 2\t/, " 0\t"); print }' "$temporary/entries" | git update-index --index-info
				git write-tree --missing-ok
			)
			id=$(commit "$tree" "Staged, and not committed")
			echo "staged $id ${name}staged$only"
		fi
	fi
	# The files of a checkout in the copy come back as files.
	if [ -z "$files" ]; then exit 0; fi
	case $(pwd -P)/ in "$top"/*) exit 0 ;; esac
	git add --all 2>"$temporary/complaint" || { cat "$temporary/complaint" >&2 && exit 1; }
	tree=$(git write-tree --missing-ok)
	if [ -n "$parent" ]; then last=$(git rev-parse "$parent^{tree}"); else last=$(git mktree </dev/null); fi
	if [ "$tree" != "$last" ]; then
		id=$(commit "$tree" "Not committed in $PWD")
		echo "edits $id ${name}uncommitted"
	fi
)

# place prints the folder that a path names from a git folder, if it is there.
place() (cd "$1" && cd "$2" 2>/dev/null && pwd || true)

checkouts() {
	files=
	if named=$(git config core.worktree); then
		files=$(place "$common" "$named")
	else
		case $common in
		*/.git) files=${common%/.git} ;;
		*) case $repository in */.git) files=${repository%/.git} ;; esac ;;
		esac
	fi
	checkout "$common" "$files" ""
	for linked in "$common"/worktrees/*; do
		if [ ! -f "$linked/HEAD" ] || [ ! -f "$linked/commondir" ]; then continue; fi
		files=
		if [ -f "$linked/gitdir" ]; then files=$(place "$linked" "$(dirname "$(cat "$linked/gitdir")")"); fi
		if [ ! -f "$files/.git" ]; then files=; fi
		checkout "$linked" "$files" "worktrees/$(printf %s "${linked##*/}" | tr ' \t\n' ---)/"
	done
}

# revisions passes on the input, without what is to be left out and is not here.
revisions() {
	cat >"$temporary/asked"
	sed '/^\^/d' "$temporary/asked"
	sed -n 's/^\^\(.*\)/\1^{commit}/p' "$temporary/asked" | git cat-file --batch-check='^%(objectname)' 2>/dev/null | sed -n '/^\^/p'
}

case $mode in
list)
	git for-each-ref --format='%(objecttype) %(objectname) %(refname) %(*objectname)'
	if git show-ref -q --verify refs/stash; then git log --walk-reflogs --no-show-signature --format='commit %H %gD' refs/stash --; fi
	if current=$(git symbolic-ref -q HEAD); then echo "current - $current"; fi
	git config --get-regexp '^remote\..*\.url$' | sed 's/^/setting - /'
	if [ -f "$common/shallow" ]; then sed 's/.*/shallow & -/' "$common/shallow"; fi
	checkouts
	;;
log)
	revisions >"$temporary/revisions"
	git rev-list --max-count="$3" --format='%H %P%x09%<(200,trunc)%s' --stdin <"$temporary/revisions"
	;;
pack)
	revisions >"$temporary/revisions"
	checkouts >/dev/null </dev/null
	# A thin pack would be made against the last version of a file, which is missing if that is hidden.
	thin=--thin
	if git config extensions.partialclone >/dev/null; then thin=--no-thin; fi
	git pack-objects -q --revs "$thin" --stdout <"$temporary/revisions"
	;;
esac
