package app

import (
	"github.com/tome/tome/shared/admin/audit"
	"github.com/tome/tome/shared/admin/backfill"
	"github.com/tome/tome/shared/admin/erase"
	"github.com/tome/tome/shared/admin/gc"
	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/ask/history"
	"github.com/tome/tome/shared/ask/pack"
	"github.com/tome/tome/shared/ask/route"
	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/ask/wiki/pages"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/observe"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/person"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/memory/task/notary"
)

// Services are the parts of memory, and the work on them that any process may do. Each
// has been handed those that it needs.
type Services struct {
	Memory    *memory.Core
	Projects  *project.Service
	Logs      *log.Service
	Code      *code.Service
	People    *person.Service
	Decisions *decision.Service
	Observer  *observe.Observer
	Notary    *notary.Notary
	Tasks     *task.Service
	Documents *document.Service

	Pages    *pages.Service
	Searcher *search.Service
	History  *history.Service
	Router   *route.Service
	Packs    *pack.Service

	Runs      *run.Runner
	Eraser    *erase.Service
	Collector *gc.Service
	Vectors   *backfill.Service
	Auditor   *audit.Service
}

// NewServices returns the services on cfg's drivers, with nothing cached. Their notary has no key.
func NewServices(cfg memory.Config) *Services {
	core := memory.New(cfg)
	s := &Services{Memory: core, Projects: core.Projects, Logs: log.New(core), Notary: &notary.Notary{Core: core}}
	s.Code = code.New(s.Logs)
	s.Documents = document.New(s.Code)
	s.People = &person.Service{Core: core, Logs: s.Logs}
	s.Decisions = &decision.Service{Core: core, Logs: s.Logs, Code: s.Code}
	s.Observer = &observe.Observer{Core: core, Decisions: s.Decisions}
	s.Packs = &pack.Service{Core: core, Logs: s.Logs, Decisions: s.Decisions}
	s.Tasks = &task.Service{
		Core: core, Logs: s.Logs, Code: s.Code, Decisions: s.Decisions, Observer: s.Observer, Notary: s.Notary, CitePack: s.Packs.Cite,
	}
	s.Pages = &pages.Service{Core: core, Code: s.Code, Decisions: s.Decisions}
	s.Searcher = &search.Service{
		Core: core, Logs: s.Logs, Code: s.Code, People: s.People, Decisions: s.Decisions, Tasks: s.Tasks, Documents: s.Documents, Pages: s.Pages,
	}
	s.Packs.Searcher = s.Searcher // which needs the tasks, and they cite packs
	s.History = &history.Service{Code: s.Code}
	s.Router = &route.Service{Core: core, Code: s.Code, History: s.History, Decisions: s.Decisions, Tasks: s.Tasks, Searcher: s.Searcher}
	s.Runs = &run.Runner{
		Core: core, Code: s.Code, People: s.People, Decisions: s.Decisions, Tasks: s.Tasks, Searcher: s.Searcher, Packs: s.Packs,
	}
	s.Eraser = &erase.Service{
		Core: core, Logs: s.Logs, Code: s.Code, People: s.People, Decisions: s.Decisions, Observer: s.Observer,
		Tasks: s.Tasks, Documents: s.Documents, Pages: s.Pages, Packs: s.Packs, Runs: s.Runs,
	}
	s.Collector = &gc.Service{
		Core: core, Logs: s.Logs, Code: s.Code, Decisions: s.Decisions, Tasks: s.Tasks, Documents: s.Documents, Packs: s.Packs, Runs: s.Runs,
	}
	s.Vectors = &backfill.Service{Core: core, Logs: s.Logs, Decisions: s.Decisions, Documents: s.Documents}
	s.Auditor = &audit.Service{Core: core, Logs: s.Logs, Code: s.Code, Collector: s.Collector}
	return s
}
