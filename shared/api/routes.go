package api

import "github.com/tome/tome/shared/client"

func routes() []route {
	return []route{
		post("/api/route", client.Tome.Route, "route", "Answer a question"),
		post("/api/search", client.Tome.Search, "search", "Rank what is remembered against a query"),
		get("/api/recall/file", client.Tome.RecallFile, "recall-file", "Get a file's card"),
		get("/api/recall/project", client.Tome.RecallProject, "recall-project", "Get the summary of a project"),
		post("/api/recall/project", client.Tome.SaveProject, "save-project", "Build and store that summary afresh"),
		post("/api/refresh", client.Tome.Refresh, "refresh", "Queue a refresh of a branch"),
		get("/api/status", client.Tome.Status, "status", "Report what is indexed, and unfinished work"),

		post("/api/observe", client.Tome.Observe, "observe", "Take a session's next event", maxBody(client.MaxEventJSONBytes)),
		post("/observe", client.Tome.Observe, "observe-short", "The same as /api/observe", maxBody(client.MaxEventJSONBytes)),
		post("/api/remember", client.Tome.Remember, "remember", "Store a decision, a preference or a lesson"),
		get("/api/memories", client.Tome.ListMemories, "list-memories", "List memories"),
		get("/api/memories/show", client.Tome.ShowMemory, "show-memory", "Get one memory"),
		get("/api/memories/history", client.Tome.MemoryHistory, "memory-history", "Get a memory with what it replaced and what replaced it"),
		post("/api/memories/change", client.Tome.ChangeMemory, "change-memory", "Retire, restore, confirm or forget a memory"),
		post("/api/memories/promote", client.Tome.Promote, "promote", "Make a branch's decisions hold everywhere"),
		get("/api/events", client.Tome.ListEvents, "list-events", "List or search one author's raw events"),
		post("/api/compile", client.Tome.Compile, "compile", "Pack what a goal needs into a budget of tokens"),
		post("/compile", client.Tome.Compile, "compile-short", "The same as /api/compile"),
		get("/api/packs", client.Tome.ShowPack, "show-pack", "Get a stored pack"),

		get("/api/projects", client.Tome.ListProjects, "list-projects", "List the projects"),
		post("/api/projects", client.Tome.AddProject, "add-project", "Register a repository", maxBody(64<<10)),
		post("/api/projects/remove", client.Tome.RemoveProject, "remove-project", "Delete a project and its memory"),

		get("/api/tokens", client.Tome.ListTokens, "list-tokens", "List the tokens"),
		post("/api/tokens", client.Tome.CreateToken, "create-token", "Make a bearer token"),
		post("/api/tokens/revoke", client.Tome.RevokeToken, "revoke-token", "End a token"),

		get("/api/doctor", client.Tome.Doctor, "doctor", "Check each setting and service"),
	}
}
