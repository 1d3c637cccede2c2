package op

import (
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
)

// All returns every operation, in the order of the loop.
func All() []Operation {
	return slices.Concat(
		contextOperations(),
		sessionOperations(),
		checkOperations(),
		insightOperations(),
		memoryOperations(),
		changeOperations(),
		alertOperations(),
		recordOperations(),
		policyOperations(),
		traceOperations(),
		teamOperations(),
		runOperations(),
		diagramOperations(),
		consoleOperations(),
		relayOperations(),
		hostingOperations(),
		accessOperations(),
	)
}

// Offered returns the operations that an agent with this profile may call.
func Offered(profile Profile) []Operation {
	return slices.DeleteFunc(All(), func(o Operation) bool {
		return o.Scope.Persons() || o.Profile != Coding && o.Profile != profile
	})
}

// Tool returns the operation of the full profile with this name.
func Tool(name string) (Operation, error) {
	var names []string
	for _, o := range Offered(Full) {
		if names = append(names, o.Name); o.Name == name {
			return o, nil
		}
	}
	if slices.ContainsFunc(All(), func(o Operation) bool { return o.Name == name && o.Scope.Persons() }) {
		return Operation{}, personsAlone(name)
	}
	return Operation{}, fault.NotFound.Errorf("no tool is called %q: %s", name, diag.Suggest(name, names))
}

func personsAlone(name string) error {
	return fault.Denied.Errorf("%s is a person's alone: ask the user to do it", name)
}
