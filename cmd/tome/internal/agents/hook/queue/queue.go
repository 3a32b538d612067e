// Package queue is the folder in which hooks keep what they have yet to deliver.
//
// Each [Conversation] is one JSON file, changed only through [Queue.Update]. Queues
// are bounded in size, age and number. [Queue.Report] keeps a short log of errors,
// and [Queue.Status] sums up both. The files outlive an upgrade, so their names and
// JSON fields must not change.
package queue

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tome/tome/shared/text/lists"
)

const (
	maxAge           = 14 * 24 * time.Hour // of a queued item, and of an idle conversation
	maxConversations = 100
	lockPoll         = 5 * time.Millisecond
)

// A Queue is one user's private folder. Any number of processes may share it.
type Queue struct {
	Dir string
	Now func() time.Time
}

// Key returns a name, fit for a file, that is the same for the same parts.
func Key(parts ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func (q Queue) file(key string) string { return filepath.Join(q.Dir, key+".json") }

// NewLock returns the lock of a name, not yet taken, and creates the folder. A lock's
// file is never removed, since another process may be about to lock it.
func (q Queue) NewLock(name string) (*flock.Flock, error) {
	if q.Dir == "" {
		return nil, errors.New("there is no data folder; set TOME_HOME")
	}
	dir := filepath.Join(q.Dir, "locks")
	if _, err := os.Stat(dir); err != nil {
		// The data folder may lie in a checkout.
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(q.Dir, ".gitignore"), []byte("*\n"), 0o600)); err != nil {
			return nil, err
		}
	}
	return flock.New(filepath.Join(dir, name)), nil
}

// Locked waits for the lock of a name, and holds it while work runs.
func (q Queue) Locked(ctx context.Context, name string, work func() error) error {
	lock, err := q.NewLock(name)
	if err != nil {
		return err
	}
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	return work()
}

// shard names the lock and the temporary file of a conversation. There are sixteen.
func shard(key string) string { return key[:1] }

// load returns an empty conversation in place of one that is missing or damaged.
func (q Queue) load(key string) (c *Conversation, damaged bool, _ error) {
	c = &Conversation{Key: key}
	data, err := os.ReadFile(q.file(key))
	if errors.Is(err, fs.ErrNotExist) {
		return c, false, nil
	} else if err != nil {
		return nil, false, err
	}
	parsed := json.Unmarshal(data, c) == nil
	if !parsed || slices.ContainsFunc(c.items(), func(it Item) bool { return it.Event == nil && it.Task == nil }) {
		return &Conversation{Key: key}, true, nil
	}
	return c, false, nil
}

// Get returns a copy of a conversation. One that is missing or damaged is empty.
func (q Queue) Get(ctx context.Context, key string) (c *Conversation, err error) {
	// On Windows a file that is being read cannot be replaced.
	err = q.Locked(ctx, shard(key), func() error {
		c, _, err = q.load(key)
		return err
	})
	return c, err
}

// Update changes a conversation, durably and one process at a time. One that is
// left with no name is removed.
func (q Queue) Update(ctx context.Context, key string, change func(*Conversation)) error {
	return q.Locked(ctx, shard(key), func() error {
		c, damaged, err := q.load(key)
		if err != nil {
			return err
		}
		if damaged {
			q.Report("queue", fmt.Errorf("%s is damaged, and what it held is lost", q.file(key)))
		}
		lost := c.trim(q.Now())
		c.OldGoal = ""
		change(c)
		q.Report("queue", errors.Join(lost, c.trim(q.Now())))
		if c.Name == "" {
			return os.RemoveAll(q.file(key))
		}
		data, err := json.Marshal(c)
		if err != nil {
			return err
		}
		return replace(q.file(key), filepath.Join(q.Dir, shard(key)+".new"), data)
	})
}

// replace writes a file in one step, by way of a temporary name that the caller has locked.
func replace(name, temp string, data []byte) error {
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temp, name)
}

// RemoveTemporary removes the files that hooks left when they were killed in mid-write.
func (q Queue) RemoveTemporary(ctx context.Context) (err error) {
	temps, _ := filepath.Glob(filepath.Join(q.Dir, "?.new"))
	for _, temp := range temps {
		err = errors.Join(err, q.Locked(ctx, shard(filepath.Base(temp)), func() error { return os.RemoveAll(temp) }))
	}
	return err
}

// List returns a copy of every conversation, the one that was last active first. A
// damaged one is empty.
func (q Queue) List(ctx context.Context) (all []*Conversation, err error) {
	entries, err := os.ReadDir(q.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if key, ok := strings.CutSuffix(entry.Name(), ".json"); ok && key != "" {
			c, getErr := q.Get(ctx, key)
			if err = errors.Join(err, getErr); getErr == nil {
				all = append(all, c)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Conversation) int { return b.Active.Compare(a.Active) })
	return all, err
}

// Prune removes the conversations that are too old, and then the longest idle of
// too many, those with nothing queued first.
func (q Queue) Prune(ctx context.Context) error {
	all, err := q.List(ctx)
	inUse := func(c *Conversation) bool { return c.Waiting() || q.Now().Sub(c.Active) < IdleTimeout }
	slices.SortStableFunc(all, func(a, b *Conversation) int { return lists.TrueFirst(inUse(a), inUse(b)) })
	for i, seen := range all {
		if i < maxConversations && q.Now().Sub(seen.Active) <= maxAge {
			if seen.OldGoal != "" {
				err = errors.Join(err, q.Update(ctx, seen.Key, func(*Conversation) {}))
			}
			continue
		}
		err = errors.Join(err, q.Update(ctx, seen.Key, func(c *Conversation) {
			if !c.Active.Equal(seen.Active) { // a hook has fired since it was listed
				return
			}
			if n := len(c.Pending); n > 0 {
				q.Report("queue", fmt.Errorf("dropped %d of conversation %s, as more than %d conversations wait", n, c.Name, maxConversations))
			}
			*c = Conversation{}
		}))
	}
	return err
}
