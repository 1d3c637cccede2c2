package op

import (
	"context"
	"fmt"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/domain/server/access"
	"abumi/internal/domain/server/hosting"
)

func accessOperations() []Operation {
	return []Operation{Whoami.Operation(), CreateKey.Operation(), ListKeys.Operation(), RevokeKey.Operation(), ListAudit.Operation()}
}

// Identity is what a server takes a caller for.
type Identity struct {
	Owner    string           `json:"owner"`
	Scope    Scope            `json:"scope" enum:"read,write,review,admin"`
	Projects []hosting.Status `json:"projects" jsonschema:"The server's projects that the key is for."`
	KeyID    string           `json:"keyId"`
}

// Markdown words the identity.
func (i Identity) Markdown() string {
	var page text.Page
	page.Paragraph(fmt.Sprintf("%s, with %s scope on %s.", i.Owner, i.Scope, text.Count(len(i.Projects), "project")))
	page.List("", text.Strings(i.Projects))
	return page.String()
}

// Whoami describes the caller's key.
var Whoami = Define(Spec{
	Name: "whoami", Scope: Read, Reach: Global, Summary: "Show the owner, scope and projects of your key.",
}, func(ctx context.Context, call *Call, _ struct{}) (Identity, error) {
	key := call.Caller.Key
	listing, err := hosting.Of(call.host()).List(ctx, key)
	if key == nil {
		return Identity{Owner: call.Author(ctx), Scope: Admin, Projects: listing.Projects}, err
	}
	return Identity{Owner: key.Owner, Scope: key.Scope, Projects: listing.Projects, KeyID: key.ID}, err
})

// CreateKey makes a key.
var CreateKey = Define(Spec{
	Name: "create_key", Scope: Admin, Reach: Global, Summary: "Make a key. Its secret is shown this once.",
}, func(ctx context.Context, call *Call, in access.Grant) (access.Issued, error) {
	if strings.TrimSpace(in.Owner) == "" {
		in.Owner = call.Author(ctx)
	}
	return access.Issue(ctx, call.host(), call.Caller.Key, in)
})

// ListKeys lists the keys.
var ListKeys = Define(Spec{
	Name: "list_keys", Scope: Admin, Reach: Global, Summary: "List the keys, without their secrets.",
}, func(ctx context.Context, call *Call, _ struct{}) (access.Keys, error) {
	return access.List(ctx, call.host(), call.Caller.Key)
})

// KeyInput names a key.
type KeyInput struct {
	ID string `json:"id" jsonschema:"The key's id, or the key itself."`
}

// RevokeKey ends a key.
var RevokeKey = Define(Spec{
	Name: "revoke_key", Scope: Admin, Reach: Global, Summary: "End a key and its sign-ins at once, on every replica.",
}, func(ctx context.Context, call *Call, in KeyInput) (access.Key, error) {
	return access.Revoke(ctx, call.host(), call.Caller.Key, in.ID)
})

// ConsoleKey makes the key with which the local user signs in by a link. Its secret is dropped, and it is
// always of this machine's store, even if the user has logged in to a team's server.
func ConsoleKey(ctx context.Context, call *Call) (*access.Key, error) {
	grant := access.Grant{Scope: Admin, Owner: call.Author(ctx), Name: "serve --open", Expires: access.SignInLife.String()}
	var issued access.Issued
	inv := &invocation{Spec: CreateKey.spec, Call: call, in: &grant, out: &issued}
	err := inv.through(ctx, []stage{admit, audit}, func(ctx context.Context) (err error) {
		issued, err = CreateKey.run(ctx, call, grant)
		return err
	})
	return &issued.Key, err
}
