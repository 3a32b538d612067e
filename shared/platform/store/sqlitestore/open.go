// Package sqlitestore keeps rows in one SQLite file that any number of
// processes may share.
//
// A write is on disk before it is acknowledged. The bytes of a replaced or
// deleted row are overwritten with zeros; a copy can stay in the write-ahead log
// until the last process closes the store, or [Store.Scrub] is called.
package sqlitestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/tome/tome/shared/platform/store"
)

const schemaVersion = 1

// The table has a rowid so that large values stay out of the key's B-tree.
const schema = `CREATE TABLE records (
	partition_key TEXT NOT NULL,
	name          TEXT NOT NULL,
	revision      TEXT NOT NULL,
	saved_at      INTEGER NOT NULL,
	ttl_days      INTEGER NOT NULL,
	format        INTEGER NOT NULL,
	summary_json  TEXT NOT NULL,
	PRIMARY KEY (partition_key, name)
)`

// settings apply to each connection, and none of them writes to the file. The
// busy timeout is short because SQLite's own wait ignores cancellation;
// whileBusy does the long waiting.
const settings = "_txlock=immediate" +
	"&_pragma=busy_timeout(100)" +
	"&_pragma=synchronous(full)" +
	"&_pragma=fullfsync(on)" +
	"&_pragma=secure_delete(on)" +
	"&_pragma=journal_size_limit(8388608)"

const maxConnections = 8

// A Store is a [store.Store] in a SQLite file.
type Store struct {
	db *sql.DB
	// Parsing a statement costs more than running it.
	selectOne, selectRange, selectRevision, upsert *sql.Stmt
	// writing holds a token during a write, so that goroutines queue in order
	// and only processes have to poll for SQLite's lock.
	writing chan struct{}
	// joining hands a write to the goroutine that has the token.
	joining chan *change
}

var _ store.Store = (*Store)(nil)

// Open opens the store at path, first creating the file and its folder, for the
// owner alone, if they are missing. It refuses a store from a newer version of
// Tome and leaves it as it is.
func Open(path string) (*Store, error) {
	s, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("open store %s: %w", path, err)
	}
	return s, nil
}

func open(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	s := &Store{db: db, writing: make(chan struct{}, 1), joining: make(chan *change)}
	if err = whileBusy(context.Background(), s.setUp); err == nil {
		err = whileBusy(context.Background(), s.prepare)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// createPrivate makes the file before SQLite would, which gives its log the
// same mode. An existing file is not opened: closing any descriptor of a file
// drops every lock that the process holds on it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}

func (s *Store) prepare() (err error) {
	for stmt, text := range map[**sql.Stmt]string{&s.selectOne: selectOne, &s.selectRange: selectRange, &s.selectRevision: selectRevision, &s.upsert: upsert} {
		if *stmt, err = s.db.Prepare(text); err != nil {
			return err
		}
	}
	return nil
}

// setUp checks the schema, and sets it up in a new file.
func (s *Store) setUp() error {
	if ready, err := hasSchema(s.db.QueryRow); ready || err != nil {
		return err
	}
	if _, err := s.db.Exec("PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	return s.transact(func(tx *sql.Tx) error {
		// Another process may have got here first.
		if ready, err := hasSchema(tx.QueryRow); ready || err != nil {
			return err
		}
		_, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", schema, schemaVersion))
		return err
	})
}

func hasSchema(query func(string, ...any) *sql.Row) (bool, error) {
	var version int
	if err := query("PRAGMA user_version").Scan(&version); err != nil {
		return false, err
	}
	if version > schemaVersion {
		return false, fmt.Errorf("it has schema version %d and this program knows only up to %d: upgrade Tome", version, schemaVersion)
	}
	return version == schemaVersion, nil
}

// Close releases the file. It may be repeated.
func (s *Store) Close() error { return s.db.Close() }
