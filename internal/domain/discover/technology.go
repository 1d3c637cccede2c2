package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/lists"
	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
)

// ecosystem names the family of a language: Kotlin shares its packages and builds with Java.
func ecosystem(language string) string {
	if language == "kotlin" {
		return "java"
	}
	return language
}

func ecosystemOf(files []*graph.File) string {
	return commonest(files, func(file *graph.File) string { return ecosystem(file.Language.Name) })
}

// commonest returns the label that most of the files have, or "" if there are no files.
func commonest(files []*graph.File, label func(*graph.File) string) string {
	count := map[string]int{}
	for _, file := range files {
		count[label(file)]++
	}
	best := ""
	for _, name := range slices.Sorted(maps.Keys(count)) {
		if count[name] > count[best] {
			best = name
		}
	}
	return best
}

// isModule reports whether the file's language makes each file a module that others import by name.
func isModule(file *graph.File) bool {
	return slices.Contains([]string{"python", "typescript", "rust"}, file.Language.Name)
}

func languageName(file *graph.File) string {
	switch name := file.Language.Name; {
	case name == "csharp":
		return "C#"
	case name != "typescript":
		return strings.ToUpper(name[:1]) + name[1:]
	case strings.HasSuffix(file.Path, "js") || strings.HasSuffix(file.Path, "jsx"):
		return "JavaScript"
	}
	return "TypeScript"
}

// technology names the main language of the files, and the frameworks that shape them.
func technology(files []*graph.File, frameworks *catalogue) string {
	const mostFrameworks = 2
	users := map[string]int{}
	for _, file := range files {
		for i := range file.Edges {
			if known := frameworks.imported(file, &file.Edges[i]); known != nil && !file.Test && !file.Edges[i].Test {
				users[known.name]++
			}
		}
	}
	names := slices.Sorted(maps.Keys(users))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(users[b], users[a]) })
	names = slices.Insert(lists.First(names, mostFrameworks), 0, commonest(files, languageName))
	return strings.Join(names, ", ")
}

func newFrameworks() *catalogue {
	c := newCatalogue()
	for language, list := range map[string]string{
		"go": "Gin=github.com/gin-gonic/gin,Echo=github.com/labstack/echo,Fiber=github.com/gofiber/fiber,chi=github.com/go-chi/chi," +
			"gRPC=google.golang.org/grpc,Cobra=github.com/spf13/cobra",
		"python": "Django=django,Flask=flask,FastAPI=fastapi,Celery=celery,Streamlit=streamlit,PyTorch=torch,gRPC=grpc",
		"typescript": "React=react,Next.js=next,Vue=vue,Svelte=svelte,Angular=@angular/core,NestJS=@nestjs/common,Express=express," +
			"Fastify=fastify,Hono=hono,Electron=electron,React Native=react-native",
		"java":   "Spring=org.springframework,Quarkus=io.quarkus,Micronaut=io.micronaut,Ktor=io.ktor.server,Android=androidx,gRPC=io.grpc",
		"rust":   "Axum=axum,Actix=actix_web,Rocket=rocket,Tokio=tokio,Tauri=tauri,gRPC=tonic",
		"csharp": "ASP.NET Core=Microsoft.AspNetCore,Entity Framework=Microsoft.EntityFrameworkCore,MAUI=Microsoft.Maui,Avalonia=Avalonia",
	} {
		for item := range strings.SplitSeq(list, ",") {
			name, pkg, _ := strings.Cut(item, "=")
			c.byLanguage[language] = append(c.byLanguage[language], &product{name: name, selector: rule.PackageSelector(pkg)})
		}
	}
	return c
}
