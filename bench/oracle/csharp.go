package oracle

import (
	"context"
	_ "embed" // for the oracle's source
	"errors"
	"os"
	"path/filepath"
	"strings"

	"abumi/bench/corpus"
)

//go:embed roslyn.cs.txt
var roslynProgram []byte

const roslynRuntime = `{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"},
	"configProperties": {"System.Globalization.Invariant": true}}}`

func csharpOracle() oracle {
	return oracle{
		language: "csharp", tool: "Roslyn", edges: csharpEdges, recall: 0.95, precision: 0.95,
		corpora: []corpus.Package{corpus.SourceArchive("pythonnet", "3.0.5")},
	}
}

// csharpEdges compares file with file: the types that a file names, and the extension methods that it calls.
func csharpEdges(ctx context.Context, in input) (ours, theirs edgeSet, err error) {
	out, err := askRoslyn(ctx, in)
	ours, theirs = edgeSet{}, edgeSet{}
	for line := range strings.Lines(string(out)) {
		from, to, _ := strings.Cut(strings.TrimSpace(line), "\t")
		theirs.add(from, to)
	}
	for _, f := range in.files {
		for _, e := range f.Edges {
			if e.Target != "" && e.Anchor == "" {
				ours.add(f.Path, e.Target)
			}
		}
	}
	return ours, theirs, err
}

// askRoslyn builds the oracle with the SDK's compiler alone, so that nothing is restored, and runs it.
func askRoslyn(ctx context.Context, in input) ([]byte, error) {
	env, err := in.store.Path(ctx, corpus.Conda("dotnet-sdk", "10.0.401"))
	if err != nil {
		return nil, err
	}
	scratch, leave, err := corpus.Workplace("")
	if err != nil {
		return nil, err
	}
	defer leave()
	home := filepath.Join(env, "lib", "dotnet")
	dotnet, roslyn := filepath.Join(home, "dotnet"), filepath.Join(home, "sdk", "10.0.401", "Roslyn", "bincore")
	compile := []string{dotnet, filepath.Join(roslyn, "csc.dll"), "-nologo", "-out:oracle.dll", "oracle.cs"}
	for _, name := range []string{"Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"} {
		err = errors.Join(err, os.Symlink(filepath.Join(roslyn, name), filepath.Join(scratch, name)))
		compile = append(compile, "-r:"+name)
	}
	platform, _ := filepath.Glob(filepath.Join(home, "packs", "Microsoft.NETCore.App.Ref", "*", "ref", "*", "*.dll"))
	for _, library := range platform {
		compile = append(compile, "-r:"+library)
	}
	err = errors.Join(err, os.WriteFile(filepath.Join(scratch, "oracle.cs"), roslynProgram, 0o600),
		os.WriteFile(filepath.Join(scratch, "oracle.runtimeconfig.json"), []byte(roslynRuntime), 0o600))
	if err != nil {
		return nil, err
	}
	settings := []string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	if out, err := corpus.Run(ctx, scratch, settings, compile...); err != nil {
		return nil, errors.New("compile the oracle: " + string(out))
	}
	return corpus.Run(ctx, scratch, settings, dotnet, "oracle.dll", in.root, filepath.Join(home, "packs"))
}
