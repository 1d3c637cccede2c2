package oracle

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"abumi/bench/corpus"
)

// jvmOracles holds Java to all of jdeps's edges between packages. The row without
// bootstrap calls only shows how much of a shortfall the compiler itself has added.
func jvmOracles() []oracle {
	const byPackage, byFile = "jdeps, by package", "jdeps, by file"
	java := []corpus.Package{
		corpus.JavaBase(),
		corpus.MavenLibrary("com.fasterxml.jackson.core:jackson-databind", "2.17.2"),
		corpus.MavenLibrary("org.springframework:spring-context", "6.1.14"),
	}
	kotlin := []corpus.Package{
		corpus.MavenLibrary("com.squareup.okhttp3:okhttp", "4.12.0"),
		corpus.MavenLibrary("org.jetbrains.exposed:exposed-core", "0.55.0"),
		corpus.MavenLibrary("org.http4k:http4k-core", "5.32.4.0"),
	}
	return []oracle{
		{language: "java", tool: byPackage, edges: packageEdges(nil), corpora: java, recall: 0.95},
		{language: "java", tool: byPackage + ", less javac's bootstrap calls", edges: packageEdges(bootstrapCalls), corpora: java[:1]},
		{language: "java", tool: byFile, edges: classFileEdges, corpora: java},
		{language: "kotlin", tool: byPackage, edges: packageEdges(nil), corpora: kotlin},
		{language: "kotlin", tool: byFile, edges: classFileEdges, corpora: kotlin},
	}
}

// compiled returns the jar beside the corpus's sources. Without one, its classes are the JDK's own java.base.
func compiled(in input) (jar string, ok bool) {
	jar = filepath.Join(filepath.Dir(in.root), "classes.jar")
	_, err := os.Stat(jar)
	return jar, err == nil
}

// jdeps returns the pairs of classes that the bytecode joins.
func jdeps(ctx context.Context, in input) ([]edge, error) {
	argv := []string{"jdeps", "-verbose:class", "-filter:none", "--ignore-missing-deps", "--module", "java.base"}
	if jar, ok := compiled(in); ok {
		argv = append(argv[:4], "--multi-release", "base", jar)
	}
	out, err := corpus.Run(ctx, "", nil, argv...)
	var pairs []edge
	for line := range strings.Lines(string(out)) {
		if fields := strings.Fields(line); line[0] == ' ' && len(fields) > 3 && fields[1] == "->" {
			pairs = append(pairs, edge{fields[0], fields[2]})
		}
	}
	return pairs, err
}

// declaredPackages returns the package of each file, read without abumi.
func declaredPackages(in input) (map[string]string, error) {
	declaration := regexp.MustCompile("(?m)^package +([\\w.`]+)")
	packages := map[string]string{}
	for _, f := range in.files {
		src, err := os.ReadFile(filepath.Join(in.root, f.Path))
		if err != nil {
			return nil, err
		}
		if match := declaration.FindSubmatch(src); match != nil {
			packages[f.Path] = strings.ReplaceAll(string(match[1]), "`", "")
		}
	}
	return packages, nil
}

// packageEdges compares the edges between different packages of the corpus.
// If omit is given, it picks pairs of classes to leave out of the oracle's.
func packageEdges(omit func([]edge) edgeSet) func(context.Context, input) (edgeSet, edgeSet, error) {
	return func(ctx context.Context, in input) (ours, theirs edgeSet, err error) {
		packages, err := declaredPackages(in)
		if err != nil {
			return nil, nil, err
		}
		ours, theirs = edgeSet{}, edgeSet{}
		inCorpus := map[string]bool{}
		for _, f := range in.files {
			from := packages[f.Path]
			inCorpus[from] = true
			for _, e := range f.Edges {
				if to := packages[e.Into()]; from != "" && to != "" && to != from {
					ours.add(from, to)
				}
			}
		}
		pairs, err := jdeps(ctx, in)
		var omitted edgeSet
		if omit != nil {
			omitted = omit(pairs)
		}
		for _, pair := range pairs {
			if from, to := packageOf(pair.from), packageOf(pair.to); inCorpus[from] && inCorpus[to] && from != to && !omitted[pair] {
				theirs.add(from, to)
			}
		}
		return ours, theirs, err
	}
}

func packageOf(class string) string { return class[:max(strings.LastIndexByte(class, '.'), 0)] }

// bootstrapCalls picks what javac emits to link a lambda, a record or a string concatenation.
// No source names these classes, and only in java.base do they lie within the corpus.
func bootstrapCalls(pairs []edge) edgeSet {
	calls := edgeSet{}
	for _, pair := range pairs {
		switch pair.to {
		case "java.lang.invoke.LambdaMetafactory", "java.lang.invoke.StringConcatFactory", "java.lang.runtime.ObjectMethods":
			calls[pair] = true
			for _, parameter := range []string{"CallSite", "MethodHandle", "MethodHandles", "MethodHandles$Lookup", "MethodType", "TypeDescriptor"} {
				calls.add(pair.from, "java.lang.invoke."+parameter)
			}
		}
	}
	return calls
}

// classFileEdges compares file with file.
func classFileEdges(ctx context.Context, in input) (ours, theirs edgeSet, err error) {
	pairs, err := jdeps(ctx, in)
	if err != nil {
		return nil, nil, err
	}
	files, err := sourceFiles(ctx, in, pairs)
	if err != nil {
		return nil, nil, err
	}
	ours, theirs = edgeSet{}, edgeSet{}
	for _, pair := range pairs {
		if from, to := files[outermost(pair.from)], files[outermost(pair.to)]; from != "" && to != "" && from != to {
			theirs.add(from, to)
		}
	}
	for _, f := range in.files {
		for _, e := range f.Edges {
			if e.Anchor == "" && path.Ext(e.Target) == path.Ext(f.Path) && !strings.HasSuffix(f.Path, "-info.java") {
				ours.add(f.Path, e.Target)
			}
		}
	}
	return ours, theirs, nil
}

func outermost(class string) string {
	name, _, _ := strings.Cut(class, "$")
	return name
}

// sourceFiles asks javap from which file each outermost class was compiled.
func sourceFiles(ctx context.Context, in input, pairs []edge) (map[string]string, error) {
	packages, err := declaredPackages(in)
	if err != nil {
		return nil, err
	}
	byName := map[string]string{}
	for file, pkg := range packages {
		byName[pkg+"/"+path.Base(file)] = file
	}
	argv := []string{"javap", "-public"}
	if jar, ok := compiled(in); ok {
		argv = append(argv, "-classpath", jar)
	}
	for _, pair := range pairs {
		if pair.from == outermost(pair.from) && !slices.Contains(argv, pair.from) {
			argv = append(argv, pair.from)
		}
	}
	out, err := corpus.Run(ctx, "", nil, argv...)
	files := map[string]string{}
	heading := regexp.MustCompile(`Compiled from "(.+)"\r?\n.*?(?:class|interface) ([\w.]+)\.([\w-]+)`)
	for _, match := range heading.FindAllStringSubmatch(string(out), -1) {
		files[match[2]+"."+match[3]] = byName[match[2]+"/"+match[1]]
	}
	return files, err
}
