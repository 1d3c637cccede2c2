package op

import (
	"context"

	"abumi/internal/domain/hosting"
)

func hostingOperations() []Operation {
	return []Operation{ListProjects.Operation()}
}

// ListProjects lists a server's projects.
var ListProjects = Define(Spec{
	Name: "list_projects", Scope: Read, Reach: Global,
	Summary: "List the projects that your key is for, each with the commit that is in force and any trouble in following its branch.",
}, func(ctx context.Context, call *Call, _ struct{}) (hosting.Listing, error) {
	return hosting.Of(call.host()).List(ctx, call.Caller.Key)
})
