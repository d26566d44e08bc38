package diskcap

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"slices"

	"paddock/backend/api"
	"paddock/backend/internal/filetype"
	"paddock/backend/text/quantity"
)

const (
	// A file of this size is followed by itself, and smaller ones with their folder.
	large = quantity.MB
	// Each level holds a descriptor.
	maxDepth = 900
)

// key tells a file from all others, also after it is renamed.
type key struct{ Device, Inode uint64 }

type facts struct {
	key     key
	bytes   int64 // as allocated, so a sparse file counts for little
	links   int
	changed int64 // nanoseconds
}

// entry is a large file, or the small files of one shared folder.
type entry struct {
	Path   string
	Shared bool
	Large  bool
	// Fresh is the part of Bytes in files that changed since the last survey, and Unwritten the part of that which is only reserved.
	Bytes, Fresh, Unwritten int64
	Changed                 int64
}

// walker counts one place.
type walker struct {
	ctx     context.Context
	place   Place
	since   int64
	device  uint64
	linked  map[key]bool
	entries map[key]entry
	holes   *int64
}

// weight is what a file or a folder takes, and the few paths that hold most of it.
type weight struct {
	bytes      int64
	largeItems []api.DiskItem
}

// each visits what is in a folder. The sandbox is changing it meanwhile, so whatever fails is passed over.
func each(ctx context.Context, folder *os.Root, visit func(fs.FileInfo)) {
	listing, err := folder.Open(".")
	if err != nil {
		return
	}
	defer listing.Close()
	for ctx.Err() == nil {
		names, err := listing.Readdirnames(1024)
		for _, name := range names {
			if info, err := folder.Lstat(name); err == nil {
				visit(info)
			}
		}
		if err != nil {
			return
		}
	}
}

func (w *walker) walk() (weight, error) {
	top, err := os.OpenRoot(w.place.Path)
	if err != nil {
		return weight{}, err
	}
	defer top.Close()
	info, err := top.Stat(".")
	if err != nil {
		return weight{}, err
	}
	own := factsOf(w.place.Inside, info)
	w.device = own.key.Device
	return w.folder(top, w.place.Inside, own, 0), w.ctx.Err()
}

func (w *walker) folder(folder *os.Root, inside string, own facts, depth int) weight {
	shared := w.place.Kind == api.DiskShared
	small := entry{Path: inside, Shared: true, Bytes: own.bytes}
	total := own.bytes
	var heavy []weight
	each(w.ctx, folder, func(info fs.FileInfo) {
		name := inside + "/" + info.Name()
		if inside == "/" {
			name = name[1:]
		}
		file := factsOf(name, info)
		if shared && filetype.IsRegular(info) {
			*w.holes += min(large, max(0, info.Size()-file.bytes))
		}
		var child weight
		switch {
		case info.IsDir():
			// A sandbox does not see what is mounted below a shared folder.
			if depth < maxDepth && (!shared || file.key.Device == w.device) {
				if below, err := folder.OpenRoot(info.Name()); err == nil {
					child = w.folder(below, name, file, depth+1)
					below.Close()
				}
			}
		case file.links > 1 && w.linked[file.key]:
		case file.bytes >= large:
			child = weight{file.bytes, w.largeItem(name, file.bytes)}
			w.noteLarge(folder, name, file)
		default:
			child.bytes = file.bytes
			small.Bytes += file.bytes
			if small.Changed = max(small.Changed, file.changed); file.changed >= w.since {
				small.Fresh += file.bytes
			}
		}
		if file.links > 1 && !info.IsDir() {
			w.linked[file.key] = true
		}
		if total += child.bytes; child.bytes >= large {
			heavy = append(heavy, child)
		}
	})
	if shared {
		w.entries[own.key] = small
		return weight{bytes: total}
	}
	return weight{total, w.largeItemsOf(inside, total, heavy, depth == 0)}
}

func (w *walker) noteLarge(folder *os.Root, name string, file facts) {
	noted := entry{Path: name, Shared: w.place.Kind == api.DiskShared, Large: true, Bytes: file.bytes, Changed: file.changed}
	if file.changed >= w.since {
		noted.Fresh, noted.Unwritten = file.bytes, unwritten(folder, path.Base(name), file.bytes)
	}
	w.entries[file.key] = noted
}

func (w *walker) largeItem(name string, bytes int64) []api.DiskItem {
	return []api.DiskItem{{Kind: w.place.Kind, Path: name, Bytes: bytes}}
}

// largeItemsOf names a folder's few heavy children if they account for it, and else the folder.
func (w *walker) largeItemsOf(inside string, total int64, heavy []weight, top bool) (largeItems []api.DiskItem) {
	var covered int64
	for _, child := range heavy {
		if top || child.bytes >= total/10 {
			covered += child.bytes
			largeItems = append(largeItems, child.largeItems...)
		}
	}
	if !top && covered < total/10*8 {
		return w.largeItem(inside, total)
	}
	return largest(largeItems)
}

func largest(items []api.DiskItem) []api.DiskItem {
	slices.SortFunc(items, func(a, b api.DiskItem) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path)) })
	return items[:min(len(items), 10)]
}
