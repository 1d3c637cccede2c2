package op

import (
	"context"

	"abumi/internal/domain/server/hosting"
)

func hostingOperations() []Operation {
	return []Operation{ListProjects.Operation(), AddProject.Operation(), SyncProject.Operation(), RemoveProject.Operation()}
}

// ListProjects lists a server's projects.
var ListProjects = Define(Spec{
	Name: "list_projects", Scope: Read, Reach: Global,
	Summary: "List the projects that your key is for, each with the commit that is in force and any trouble in following its branch.",
}, func(ctx context.Context, call *Call, _ struct{}) (hosting.Listing, error) {
	return hosting.Of(call.host()).List(ctx, call.Caller.Key)
})

// AddProject makes a server follow a repository.
var AddProject = Define(Spec{
	Name: "add_project", Scope: Admin, Reach: Global,
	Summary: "Clone a repository and follow its default branch. Adding it again changes its credentials or its branch.",
}, func(ctx context.Context, call *Call, in hosting.Source) (hosting.Status, error) {
	return hosting.Of(call.host()).Add(ctx, call.Caller.Key, in)
})

// ProjectInput names a server's project.
type ProjectInput struct {
	ID string `json:"id,omitempty" jsonschema:"Needed only where more than one project fits."`
}

// SyncProject fetches at once. CI may call it after a merge, so it needs no person.
var SyncProject = Define(Spec{
	Name: "sync_project", Scope: Write, Reach: Global, Repeats: Harmless,
	Summary: "Fetch a project's branch now, and put its record in force if that is sound.",
}, func(ctx context.Context, call *Call, in ProjectInput) (hosting.Status, error) {
	return hosting.Of(call.host()).Sync(ctx, call.Caller.Key, in.ID)
})

// RemoveInput names the project to remove.
type RemoveInput struct {
	ID string `json:"id"`
}

// RemoveProject stops serving a project.
var RemoveProject = Define(Spec{
	Name: "remove_project", Scope: Admin, Reach: Global,
	Summary: "Stop serving a project. Its memory and sessions are kept, and are found again if it is added again.",
}, func(ctx context.Context, call *Call, in RemoveInput) (hosting.Status, error) {
	return hosting.Of(call.host()).Remove(ctx, call.Caller.Key, in.ID)
})
