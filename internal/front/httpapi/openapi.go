package httpapi

import (
	"fmt"
	"net/http"
	"sync"

	"abumi/internal/adapter/wire"
	"abumi/internal/base/jsonshape"
	"abumi/internal/base/version"
	"abumi/internal/op"
)

type object = map[string]any

// openAPI is the route of the API's description. It holds no data, so it needs no key.
func openAPI() route {
	document := sync.OnceValues(func() ([]byte, error) { return op.Marshal(describeAPI(), true) })
	return func(x *exchange) error {
		body, err := document()
		if err == nil {
			x.send(http.StatusOK, "application/json", body)
		}
		return err
	}
}

func describeAPI() object {
	paths := object{wire.Operations + "events": object{"get": describeEvents()}}
	for _, o := range served() {
		paths[wire.Operations+o.Name] = object{"post": describeOperation(o)}
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "abumi", "version": version.String(), "description": "The operations of an abumi server."},
		"servers":  []object{{"url": "/"}},
		"security": []object{{"apiKey": []string{}}, {"bearer": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{
				"apiKey": object{"type": "apiKey", "in": "header", "name": "X-API-Key"},
				"bearer": object{"type": "http", "scheme": "bearer"},
			},
			"parameters": object{
				"project": parameter("header", wire.ProjectHeader, "Names the project, as projectId does."),
				"repeat":  parameter("header", wire.RepeatHeader, "A random name for the call, so that sending it again has one effect."),
			},
			"responses": object{"failure": object{"description": "What went wrong, and the way out.", "content": inJSON(jsonshape.For[wire.Failure]())}},
		},
	}
}

func describeOperation(o op.Operation) object {
	parameters := []object{}
	if o.Reach != op.Global {
		parameters = append(parameters, component("parameters/project"))
	}
	if o.Scope != op.Read {
		parameters = append(parameters, component("parameters/repeat"))
	}
	return object{
		"operationId": o.Name,
		"tags":        []op.Scope{o.Scope},
		"description": fmt.Sprintf("%s Needs %s scope.", o.Summary, o.Scope),
		"parameters":  parameters,
		"requestBody": object{"required": len(o.Input().Required) > 0, "content": inJSON(o.Input())},
		"responses": object{
			"200":     object{"description": "The result.", "content": inJSON(o.Output())},
			"default": component("responses/failure"),
		},
	}
}

func describeEvents() object {
	return object{
		"operationId": "events",
		"tags":        []op.Scope{op.Read},
		"description": `Server-sent events, each {"topic", "id"}, that say what to read again. One with no topic stands for everything.`,
		"parameters":  []object{parameter("query", "projectId", "Needed only where more than one project fits.")},
		"responses": object{
			"200":     object{"description": "The stream.", "content": object{"text/event-stream": object{"schema": object{"type": "string"}}}},
			"default": component("responses/failure"),
		},
	}
}

func parameter(in, name, description string) object {
	return object{"in": in, "name": name, "description": description, "schema": object{"type": "string"}}
}

func component(path string) object { return object{"$ref": "#/components/" + path} }

func inJSON(schema any) object { return object{"application/json": object{"schema": schema}} }
