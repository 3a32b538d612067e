package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/tome/tome/shared/job"
)

// Main runs a function's process: it opens the installation that the
// environment names, and serves the handler until it is told to stop.
func Main(handler func(*App) http.Handler) {
	log := slog.New(slog.NewJSONHandler(os.Stdout, nil))
	if err := run(log, handler); err != nil {
		log.Error("stopped", "error", err)
		os.Exit(1)
	}
}

// MainWorker is [Main] for a function that works jobs.
func MainWorker(handler func(*App) job.Invoker) {
	Main(func(a *App) http.Handler { return Events(a.Log, handler(a)) })
}

func run(log *slog.Logger, handler func(*App) http.Handler) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	a, err := Open(ctx, Options{Getenv: os.Getenv, Log: log})
	if err != nil {
		return err
	}
	defer a.Close()
	listener, err := net.Listen("tcp", cmp.Or(os.Getenv("TOME_ADDR"), "127.0.0.1:9000"))
	if err != nil {
		return err
	}
	return Serve(ctx, listener, handler(a))
}

// Serve answers on a listener until ctx ends, and then lets the requests that
// are under way finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second}
	stopped := make(chan error, 1)
	defer context.AfterFunc(ctx, func() {
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		stopped <- server.Shutdown(grace)
	})()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return <-stopped
}

// Events serves a worker at POST /invoke, whose body is {"job_id": "…"}.
func Events(log *slog.Logger, invoke job.Invoker) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /invoke", func(w http.ResponseWriter, r *http.Request) {
		var event struct {
			JobID string `json:"job_id"`
		}
		if err := json.NewDecoder(io.LimitReader(r.Body, 4096)).Decode(&event); err != nil || event.JobID == "" {
			http.Error(w, `the event must be {"job_id": "…"}`, http.StatusBadRequest)
		} else if err := invoke(r.Context(), event.JobID); err != nil {
			log.ErrorContext(r.Context(), "job failed", "error", err)
			http.Error(w, "the job failed", http.StatusInternalServerError)
		}
	})
	return mux
}
